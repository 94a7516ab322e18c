import { readHints } from '../adapters/agents/guard-hints.ts';
import type { HookEvent } from '../adapters/agents/payload.ts';
import { worktreeAround } from '../adapters/git/head-moves.ts';
import { mayNeedGuard, mayWrite } from '../core/guard-triggers.ts';

/** Whether a tool call is worth the guard's time. This runs on every call, so it parses nothing and starts nothing. */
export function needsGuard({ command, paths, cwd }: HookEvent, home: string): boolean {
  const texts = paths ?? (command === undefined ? [] : [command]);
  if (texts.length === 0) return false;
  if (texts.some((text) => mayNeedGuard(text) || text.includes(home))) return true;
  const root = worktreeAround(paths?.[0] ?? cwd);
  if (root === undefined) return false;
  const hints = readHints(home, root);
  if (!hints) return true;
  if (command === undefined) return hints.hasRedZones;
  return (hints.hasRedZones && mayWrite(command)) || hints.words.some((word) => command.includes(word));
}
