import type { Unknown } from '../../core/verdict.ts';
import type { AgentSetup } from '../setup/agent.ts';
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
  setup: AgentSetup;
  /** Throws if its settings cannot be read. */
  obstacle?(root: string): Unknown | undefined;
  launch(child: WorkerProcess, model: string | undefined): Launch<Event>;
}
