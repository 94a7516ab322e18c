#!/usr/bin/env node
// The installed program. It holds the hook's fast path, and loads everything else only when it is needed.
import { HOOK_FACTS } from '../agents/list.ts';
import { runHook } from '../hook/main.ts';
import { loadBundle } from '../platform/bundles.ts';

const words = process.argv.slice(2);
const agent = HOOK_FACTS.find(({ id }) => words.join(' ') === `hook ${id}`);
const command = words[words[0] === '-C' ? 2 : 0];
if (agent) void runHook(agent.id);
else if (command === 'watch') loadBundle('watch', '');
else if (command === 'verify') loadBundle('verify', words.includes('--static') ? 'static' : '');
else loadBundle('main', command === 'audit' || command === 'run' ? command : '');
