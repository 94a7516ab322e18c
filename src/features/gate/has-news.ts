import { HOOK_FACTS } from '../../agents/list.ts';
import type { HookEvent } from '../../agents/payload.ts';
import { worktreeAround } from '../../platform/git/head-moves.ts';
import { OpenChecks } from './open-checks.ts';

/** Whether a check has ended in the background, and the reply to this event can carry its result. */
export function hasNews(event: HookEvent, home: string): boolean {
  const { agent, moment, subagent, cwd } = event;
  const isHeard = moment !== 'before-tool' || HOOK_FACTS.some((each) => each.id === agent && each.readsBeforeTool);
  if (subagent || !isHeard || moment === 'end') return false;
  const checks = new OpenChecks(home, event);
  const root = moment === 'start' ? worktreeAround(cwd) : undefined;
  if (root) checks.inherit(root);
  return checks.all().some(({ hasEnded }) => hasEnded);
}
