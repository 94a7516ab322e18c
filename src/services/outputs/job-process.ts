import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { isatty } from 'node:tty';
import { endDescendants, kill } from '../../platform/process/tree.ts';

export interface JobRequest {
  argv: string[];
  folder: string;
  timeoutSeconds: number;
  /** Where the job's two streams go on to. */
  stdout: NodeJS.WritableStream;
  stderr: NodeJS.WritableStream;
  onData(stream: 'stdout' | 'stderr', chunk: Buffer): void;
  signal?: AbortSignal;
}

export interface JobEnding {
  exitCode: number;
  seconds: number;
  stopped?: 'timeout' | 'interrupted';
  killedBy?: string;
  /** Why it could not start. */
  startError?: NodeJS.ErrnoException;
}

const CANNOT_START = 127;
/** Between asking a job to end and ending it. */
const CLEAN_UP_MS = 5000;
/** How long to wait for a process that the job left in the background, and that still holds its output. */
const DRAIN_MS = 300;

/**
 * Unlike `runProcess`, it changes as little as it can: the job gets Readback's input and environment, its output goes
 * through byte for byte, and what it leaves running stays. It has no terminal, so nothing in it can prompt.
 */
export function runJob(request: JobRequest): Promise<JobEnding> {
  const { argv, folder, timeoutSeconds, onData, signal } = request;
  signal?.throwIfAborted();
  return new Promise((resolve) => {
    const started = process.uptime();
    const input = isatty(0) ? 'ignore' : 'inherit';
    const child = spawn(argv[0] ?? '', argv.slice(1), { cwd: folder, detached: true, stdio: [input, 'pipe', 'pipe'] });
    child.on('error', (startError) => resolve({ exitCode: CANNOT_START, seconds: 0, startError }));
    const { pid } = child;
    if (pid === undefined) return;

    let hasEnded = false;
    const streams = (['stdout', 'stderr'] as const).map((name): Readable => {
      const source = child[name];
      return source.on('data', (chunk: Buffer) => {
        onData(name, chunk);
        // The callback comes even when the reader has gone, so that the job never waits for it.
        if (!request[name].write(chunk, () => source.resume()) && !hasEnded) source.pause();
      });
    });

    let stopped: JobEnding['stopped'];
    const timers: NodeJS.Timeout[] = [];
    const stop = (why: JobEnding['stopped']): void => {
      stopped ??= why;
      try {
        process.kill(-pid, 'SIGTERM');
      } catch {
        // It has already ended, or belongs to another user.
      }
      timers.push(setTimeout(() => endDescendants(pid), CLEAN_UP_MS));
    };
    const interrupt = (): void => stop('interrupted');
    timers.push(setTimeout(() => stop('timeout'), timeoutSeconds * 1000));
    signal?.addEventListener('abort', interrupt);

    child.on('exit', () => {
      hasEnded = true;
      timers.splice(0).forEach(clearTimeout);
      signal?.removeEventListener('abort', interrupt);
      if (stopped) kill(-pid);
      for (const stream of streams) stream.resume();
      timers.push(setTimeout(() => setImmediate(() => streams.map((stream) => stream.destroy())), DRAIN_MS));
    });
    child.on('close', (code, killedBy) => {
      timers.forEach(clearTimeout);
      resolve({
        exitCode: code ?? 128 + (killedBy ? constants.signals[killedBy] : 0),
        seconds: Number((process.uptime() - started).toFixed(3)),
        stopped,
        killedBy: killedBy ?? undefined,
      });
    });
  });
}
