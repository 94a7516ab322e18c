import { clip } from './files.ts';
import type { Emit, RecordPosition } from './format.ts';
import type { CommandEvent } from './transcript.ts';

export interface Started {
  command: string;
  cwd?: string;
  /** Of the call. */
  line: number;
}

export type Result = Pick<CommandEvent, 'outcome' | 'exitCode' | 'output' | 'isEndMissing'>;

export const NO_RESULT: Result = { outcome: 'unknown', output: '' };

/** Agents write a negative code for a process that never exited by itself. */
export function exited(exitCode: number | undefined, output: string): Result {
  if (exitCode === undefined || exitCode < 0) return { outcome: 'unknown', output };
  return { outcome: exitCode === 0 ? 'succeeded' : 'failed', exitCode, output };
}

export function commandEvent({ command, cwd }: Started, result: Result, place: RecordPosition): CommandEvent {
  return { kind: 'command', ...place, command, cwd, ...result, output: clip(result.output) };
}

/** Commands that went on after their call returned, by the id that the agent polls them with. */
export class BackgroundJobs {
  private readonly jobs = new Map<string, { started: Started; output: string }>();
  private readonly emit: Emit;

  constructor(emit: Emit) {
    this.emit = emit;
  }

  has(id: string): boolean {
    return this.jobs.has(id);
  }

  start(id: string, started: Started, output: string, place: RecordPosition): void {
    this.jobs.set(id, { started, output: clip(output) });
    this.emit(commandEvent(started, { outcome: 'running', output }, place));
  }

  /** For a result that holds only the output since the last poll. */
  append(id: string, result: Result, place: RecordPosition): void {
    this.update(id, { ...result, output: (this.jobs.get(id)?.output ?? '') + result.output }, place);
  }

  /** For a result that holds all the output so far, or none. */
  update(id: string, result: Result, place: RecordPosition): void {
    const job = this.jobs.get(id);
    if (!job) return;
    job.output = clip(result.output || job.output);
    if (result.outcome === 'running') return;
    this.jobs.delete(id);
    this.emit({ ...commandEvent(job.started, { ...result, output: job.output }, place), startedAt: job.started.line });
  }
}
