import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { closeSync, openSync, writeSync } from 'node:fs';
import { constants } from 'node:os';
import { createInterface } from 'node:readline';
import { PassThrough, type Readable } from 'node:stream';
import { limits } from '../../core/limits.ts';
import { watchTree } from './orphan-killer.ts';
import { endDescendants, kill } from './tree.ts';

export interface ProcessRequest {
  argv: string[];
  folder: string;
  env: Record<string, string>;
  /** Receives stdout and stderr, up to the output limit. */
  outputFile?: string;
  /** Its stdin, which is otherwise closed. */
  input?: string | Readable;
  /** Gets each line of stdout, up to the output limit. The result's `tail` is then of stderr alone. */
  onLine?: (line: string) => void;
  /** The same for stderr. */
  onErrorLine?: (line: string) => void;
  /** With it, orphans end too, and nothing outlives Readback. `endRecordedTree` reads it after a crash. */
  treeFile?: string;
  timeoutSeconds: number;
  signal?: AbortSignal;
  /** Ends the program as `signal` does, but there is still a result. */
  stopSignal?: AbortSignal;
}

export interface ProcessResult {
  /** 128 plus the signal's number for a process that was killed, as in a shell. */
  exitCode: number;
  timedOut: boolean;
  seconds: number;
  tail: string;
  outputCut: boolean;
}

const TAIL_BYTES = 32 * 1024;
/** How long to wait for a process that left the group and still holds the output pipe. */
const DRAIN_MS = 300;

function lineReader(onLine: (line: string) => void): PassThrough {
  const input = new PassThrough();
  createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY }).on('line', onLine);
  return input;
}

/** Runs a program to its end, and leaves none of its processes behind. Rejects only when aborted or unable to start. */
export function runProcess({
  argv: [program = '', ...args],
  folder,
  env,
  outputFile,
  input,
  onLine,
  onErrorLine,
  treeFile,
  timeoutSeconds,
  signal,
  stopSignal,
}: ProcessRequest): Promise<ProcessResult> {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const started = performance.now();
    const mark = `READBACK_TREE_${randomBytes(16).toString('hex')}`;
    const options = { cwd: folder, env: treeFile ? { ...env, [mark]: '1' } : env, detached: true };
    const child =
      input === undefined
        ? spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] })
        : spawn(program, args, options);
    child.on('error', reject);
    const { pid } = child;
    if (pid === undefined) return;
    const endWatchedTree = treeFile ? watchTree(pid, mark, treeFile) : undefined;

    // A program may end without reading its input.
    const stdin = child.stdin?.on('error', () => {});
    if (typeof input === 'string') stdin?.end(input);
    else if (stdin) input?.pipe(stdin);

    const file = outputFile === undefined ? undefined : openSync(outputFile, 'w');
    const [lines, errorLines] = [onLine && lineReader(onLine), onErrorLine && lineReader(onErrorLine)];
    let bytes = 0;
    let tail = Buffer.alloc(0);
    let isTailCut = false;
    const take = (chunk: Buffer, reader?: PassThrough): void => {
      if (bytes < limits.outputBytes) {
        if (file !== undefined) writeSync(file, chunk);
        reader?.write(chunk);
      }
      bytes += chunk.length;
      if (reader && reader === lines) return;
      isTailCut ||= tail.length + chunk.length > TAIL_BYTES;
      tail = Buffer.concat([tail, chunk]).subarray(-TAIL_BYTES);
    };
    child.stdout.on('data', (chunk) => take(chunk, lines));
    child.stderr.on('data', (chunk) => take(chunk, errorLines));

    let timedOut = false;
    const stop = (): void => endDescendants(pid);
    const timer = setTimeout(() => {
      timedOut = true;
      stop();
    }, timeoutSeconds * 1000);
    for (const each of [signal, stopSignal]) each?.addEventListener('abort', stop);

    let drain: NodeJS.Timeout | undefined;
    child.on('exit', () => {
      clearTimeout(timer);
      for (const each of [signal, stopSignal]) each?.removeEventListener('abort', stop);
      endWatchedTree?.();
      kill(-pid);
      drain = setTimeout(() => [child.stdout, child.stderr].map((stream) => stream.destroy()), DRAIN_MS);
    });
    child.on('close', async (code, killedBy) => {
      clearTimeout(drain);
      if (file !== undefined) closeSync(file);
      for (const reader of [lines, errorLines]) if (reader) await new Promise((ended) => reader.on('end', ended).end());
      if (signal?.aborted) return reject(signal.reason);
      // A line that was cut in two could show the half of a secret that no pattern knows.
      const text = isTailCut ? tail.toString().replace(/^.*\n?/, '') : tail.toString();
      resolve({
        exitCode: code ?? 128 + (killedBy ? constants.signals[killedBy] : 0),
        timedOut,
        seconds: (performance.now() - started) / 1000,
        tail: text,
        outputCut: bytes > limits.outputBytes,
      });
    });
  });
}
