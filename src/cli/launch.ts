#!/usr/bin/env node
// The installed program. It holds the hook's fast path, and loads everything else only when it is needed.
import { HOOK_FACTS } from '../agents/list.ts';
import { runHook } from '../hook/run-hook.ts';
import { loadBundle } from '../platform/bundles.ts';

const words = process.argv.slice(2);
const agent = HOOK_FACTS.find(({ id }) => words.join(' ') === `hook ${id}`);
const command = words[words[0] === '-C' ? 2 : 0];
if (process.platform === 'win32') {
  console.error(
    'Readback does not run on Windows itself. Install and run it inside WSL: `wsl --install` sets that up.',
  );
  // An agent takes a hook's 2 for a refusal of its tool call.
  process.exitCode = agent ? 1 : 2;
} else if (agent) void runHook(agent.id);
else if (words[0] === 'hook' && words[2] === '--wake')
  void loadBundle<typeof import('../hook/turn.ts')>('turn', 'mail').wakeForMail(String(words[1]));
else if (command === 'watch') loadBundle('watch', '');
else if (command === 'verify') loadBundle('verify', words.includes('--static') ? 'static' : '');
else loadBundle('main', command === 'audit' || command === 'run' ? command : '');
