#!/usr/bin/env node
// The installed program. It holds the hook's fast path, and loads everything else only when it is needed.
import { HOOK_AGENTS } from '../adapters/agents/hook-events.ts';
import { loadBundle } from '../adapters/bundles.ts';
import { runHook } from '../hook/main.ts';

const words = process.argv.slice(2);
const agent = HOOK_AGENTS.find((name) => words.join(' ') === `hook ${name}`);
if (agent) void runHook(agent);
else if (words[words[0] === '-C' ? 2 : 0] === 'watch') loadBundle('watch', '');
else loadBundle('main', [...new Set(words.filter((word) => /^(verify|audit|--static)$/.test(word)))].join(''));
