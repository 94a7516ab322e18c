import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';

export interface TestRecord {
  event: 'test';
  /** Absolute. */
  file?: string;
  /** Stands in as the group of a failure that belongs to no file. */
  folder?: string;
  title: string[];
  status: 'passed' | 'failed' | 'skipped';
  line?: number;
  message?: string;
  /** The test's place in the runner's own order, where results arrive in another. */
  order?: number;
}

/** One line of a record file. A file without `end` is a run that was cut short. */
export type ProbeRecord = TestRecord | { event: 'hollow' } | { event: 'end' };

export interface Recorder {
  test(test: Omit<TestRecord, 'event'>): void;
  hollow(): void;
  end(): void;
}

/** Opens this process's record file. Writes are synchronous, so that a sudden exit loses nothing. */
export function startRecording(hooks: string, runner: string): Recorder {
  // The preload and the reporter of one process share a file, so its name comes from when the process began.
  const path = join(hooks, 'records', `${runner}.${Math.round(performance.timeOrigin)}.${process.pid}`);
  appendFileSync(path, '');
  const write = (record: ProbeRecord): void => appendFileSync(path, `${JSON.stringify(record)}\n`);
  return {
    test: (test) => write({ event: 'test', ...test, message: test.message?.slice(0, 16_000) }),
    hollow: () => write({ event: 'hollow' }),
    end: () => write({ event: 'end' }),
  };
}

/** An error's message and stack, whatever was thrown. */
export function describeError(error: unknown): string {
  const { name, message, stack } = Object(error) as Partial<Error>;
  if (typeof message !== 'string') return String(error);
  if (typeof stack === 'string' && stack.includes(message)) return stack;
  return `${name ?? 'Error'}: ${message}\n${stack ?? ''}`;
}
