#!/usr/bin/env node
// The installed program. It holds the hook's fast path, and loads everything else only when it is needed.
import { HOOK_AGENTS } from '../agents/hook-events.ts';
import { runHook } from '../hook/main.ts';
import { loadBundle } from '../platform/bundles.ts';

const words = process.argv.slice(2);
const agent = HOOK_AGENTS.find((name) => words.join(' ') === `hook ${name}`);
const command = words[words[0] === '-C' ? 2 : 0];
if (agent) void runHook(agent);
else if (command === 'watch') loadBundle('watch', '');
else if (command === 'verify') loadBundle('verify', words.includes('--static') ? 'static' : '');
else loadBundle('main', command === 'audit' || command === 'run' ? command : '');
