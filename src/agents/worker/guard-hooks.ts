import type { HookAgent } from '../hook-events.ts';
import { HOOK_EVENTS } from '../hook-events.ts';
import type { AgentSetup } from '../setup/agent.ts';
import { machineCommand, quote } from '../setup/hook-command.ts';
import { type Group, groupFor } from '../setup/hook-file.ts';
import type { WorkerProcess } from './worker-process.ts';

/** It names its variables itself, since an agent may keep them from its hooks. */
function guardCommand(agent: HookAgent, env: Record<string, string>): string {
  const variables = Object.entries(env).map(([name, value]) => quote(`${name}=${value}`));
  return `/usr/bin/env ${variables.join(' ')} ${machineCommand(agent)}`;
}

/** The hooks of one worker, by event: the guard, and a sign of life that shows that the agent has loaded it. */
export function guardHooks(
  setup: AgentSetup,
  child: WorkerProcess,
  env: Record<string, string> = {},
): Record<string, [Group]> {
  const own = Object.entries(child.ownEnv).filter(([name]) => name.startsWith('READBACK_'));
  const command = guardCommand(setup.id, { ...Object.fromEntries(own), ...env });
  const events = Object.entries(HOOK_EVENTS[setup.id]).filter(([, moment]) => /^(start|before-tool)$/.test(moment));
  return Object.fromEntries(events.map(([event, moment]) => [event, [groupFor(setup, moment, command)]]));
}
