import type { Unknown } from '../../core/verdict.ts';
import type { ProcessResult } from '../../platform/process/run.ts';
import type { WorkerProcess } from './worker-process.ts';

/** How to set one seat to work. Everything that all of them share is in `WorkerProcess`. */
export interface Worker {
  /** What it is, and whether the guard is active in it. */
  description: string;
  /** As the settings name it. */
  program: string;
  /** Throws if its settings cannot be read. */
  obstacle?(root: string): Unknown | undefined;
  work(programPath: string, child: WorkerProcess): Promise<ProcessResult>;
}
