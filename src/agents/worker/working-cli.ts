import type { Unknown } from '../../core/verdict.ts';
import type { AgentSetup } from '../setup/agent.ts';
import { machineCommand, quote } from '../setup/hook-command.ts';
import { type Group, groupFor } from '../setup/hook-file.ts';
import type { WorkerProcess } from './worker-process.ts';

interface Launch<Event> {
  args: string[];
  env?: Record<string, string>;
  /** Gets each event of the CLI's stream as it comes. */
  read(event: Event): void;
  /** After the CLI has ended, however it did. */
  tidy?(): void;
}

/** How to start one agent CLI headless, with the guard, and with the brief on stdin. */
export interface WorkingCli<Event = never> {
  /** Throws if its settings cannot be read. */
  obstacle?(root: string): Unknown | undefined;
  launch(child: WorkerProcess, model: string | undefined): Launch<Event>;
}

/** It names its variables itself, since an agent may keep them from its hooks. */
function guardCommand(agent: string, env: Record<string, string>): string {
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
  const events = Object.entries(setup.events).filter(([, moment]) => /^(start|before-tool)$/.test(moment));
  return Object.fromEntries(events.map(([event, moment]) => [event, [groupFor(setup, moment, command)]]));
}
