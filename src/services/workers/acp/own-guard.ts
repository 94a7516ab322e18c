// Some ACP agents act without asking for permission, and can load the guard themselves instead.
import { basename } from 'node:path';
import type { HookedAgent } from '../../../agents/agent.ts';
import { HOOKED_AGENTS } from '../../../agents/list.ts';
import type { WorkerProcess } from '../../../agents/worker/worker-process.ts';

const SELF_GUARDED = HOOKED_AGENTS.filter(({ acpGuard }) => acpGuard);

/** By the words that start it, or the name that it gives. */
export function selfGuardedAmong(names: readonly string[]): HookedAgent | undefined {
  return SELF_GUARDED.find(({ program }) => names.some((name) => basename(name, '.exe').toLowerCase() === program));
}

/** For every agent, since a wrapper script hides which one starts. */
export function guardVariables(child: WorkerProcess): Record<string, string> {
  return Object.assign({}, ...SELF_GUARDED.map((agent) => agent.acpGuard?.(child)));
}

export function unguarded({ title }: HookedAgent): string {
  return `${title} did not load Readback's guard, so it was given no work. Check that nothing switches its plugins off, and that it and Readback are up to date.`;
}
