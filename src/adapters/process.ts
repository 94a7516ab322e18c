import { spawn, spawnSync } from 'node:child_process';
import { closeSync, openSync, writeSync } from 'node:fs';
import { constants } from 'node:os';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { limits } from '../core/limits.ts';

export interface ProcessRequest {
  argv: string[];
  folder: string;
  env: Record<string, string>;
  /** Receives stdout and stderr, up to the output limit. */
  outputFile?: string;
  /** Its stdin, which is otherwise closed. */
  input?: string;
  /** Gets each line of stdout, up to the output limit. The result's `tail` is then of stderr alone. */
  onLine?: (line: string) => void;
  timeoutSeconds: number;
  signal?: AbortSignal;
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

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has already ended.
  }
}

/** Children that started a group of their own are out of reach of a signal to ours. */
function descendantsOf(pid: number): number[] {
  const table = spawnSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).stdout ?? '';
  const pairs = [...table.matchAll(/(\d+) +(\d+)/g)].map(
    ([, child, parent]) => [Number(child), Number(parent)] as const,
  );
  const family = new Set([pid]);
  for (const member of family) for (const [child, parent] of pairs) if (parent === member) family.add(child);
  return [...family];
}

/** Runs a program to its end, and leaves none of its processes behind. Rejects only when aborted or unable to start. */
export function runProcess({
  argv: [program = '', ...args],
  folder,
  env,
  outputFile,
  input,
  onLine,
  timeoutSeconds,
  signal,
}: ProcessRequest): Promise<ProcessResult> {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const started = performance.now();
    const options = { cwd: folder, env, detached: true };
    const child =
      input === undefined
        ? spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] })
        : spawn(program, args, options);
    child.on('error', reject);
    const { pid } = child;
    if (pid === undefined) return;

    // A program may end without reading its input.
    child.stdin?.on('error', () => {}).end(input);

    const file = outputFile === undefined ? undefined : openSync(outputFile, 'w');
    const lines = onLine && new PassThrough();
    if (lines) createInterface({ input: lines, crlfDelay: Number.POSITIVE_INFINITY }).on('line', onLine);
    let bytes = 0;
    let tail = Buffer.alloc(0);
    let isTailCut = false;
    const take = (chunk: Buffer, reader?: PassThrough): void => {
      if (bytes < limits.outputBytes) {
        if (file !== undefined) writeSync(file, chunk);
        reader?.write(chunk);
      }
      bytes += chunk.length;
      if (reader) return;
      isTailCut ||= tail.length + chunk.length > TAIL_BYTES;
      tail = Buffer.concat([tail, chunk]).subarray(-TAIL_BYTES);
    };
    child.stdout.on('data', (chunk) => take(chunk, lines));
    child.stderr.on('data', take);

    let timedOut = false;
    const stop = (): void => [...descendantsOf(pid), -pid].forEach(kill);
    const timer = setTimeout(() => {
      timedOut = true;
      stop();
    }, timeoutSeconds * 1000);
    signal?.addEventListener('abort', stop);

    let drain: NodeJS.Timeout | undefined;
    child.on('exit', () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', stop);
      kill(-pid);
      drain = setTimeout(() => [child.stdout, child.stderr].map((stream) => stream.destroy()), DRAIN_MS);
    });
    child.on('close', async (code, killedBy) => {
      clearTimeout(drain);
      if (file !== undefined) closeSync(file);
      if (lines) await new Promise((ended) => lines.on('end', ended).end());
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
