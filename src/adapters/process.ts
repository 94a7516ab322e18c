import { spawn, spawnSync } from 'node:child_process';
import { closeSync, openSync, writeSync } from 'node:fs';
import { constants } from 'node:os';
import { limits } from '../core/limits.ts';

export interface ProcessRequest {
  argv: string[];
  folder: string;
  env: Record<string, string>;
  /** Receives stdout and stderr, up to the output limit. */
  outputFile: string;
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
  timeoutSeconds,
  signal,
}: ProcessRequest): Promise<ProcessResult> {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const started = performance.now();
    const child = spawn(program, args, { cwd: folder, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    child.on('error', reject);
    const { pid } = child;
    if (pid === undefined) return;

    const file = openSync(outputFile, 'w');
    let bytes = 0;
    let tail = Buffer.alloc(0);
    const take = (chunk: Buffer): void => {
      if (bytes < limits.outputBytes) writeSync(file, chunk);
      bytes += chunk.length;
      tail = Buffer.concat([tail, chunk]).subarray(-TAIL_BYTES);
    };
    child.stdout.on('data', take);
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
    child.on('close', (code, killedBy) => {
      clearTimeout(drain);
      closeSync(file);
      if (signal?.aborted) return reject(signal.reason);
      // A line that was cut in two could show the half of a secret that no pattern knows.
      const text = bytes > TAIL_BYTES ? tail.toString().replace(/^.*\n?/, '') : tail.toString();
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
