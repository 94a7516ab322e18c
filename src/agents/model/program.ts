import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { relative, resolve } from 'node:path';
import { limits, megabytes } from '../../core/limits.ts';
import { inCode } from '../../core/words.ts';
import { findOnPath } from '../../platform/paths.ts';
import { type ProcessRequest, runProcess } from '../../platform/process/run.ts';
import { HOOKED_AGENTS } from '../list.ts';
import { type Reply, type Trouble, timedOut } from './transport.ts';

/** What would tie a CLI to the repository that Readback was started from. */
const OF_THE_PLACE = /^(GIT_\w+|(OLD)?PWD|INIT_CWD)$/;

/** The environment, without what belongs to the agent, editor or repository that started Readback. */
export function withoutCaller(): Record<string, string> {
  const ties = [OF_THE_PLACE, ...HOOKED_AGENTS.map(({ callerVariables }) => callerVariables)];
  const kept = Object.entries(process.env).filter(([name]) => !ties.some((tie) => tie.test(name)));
  return Object.fromEntries(kept) as Record<string, string>;
}

/** The full path of a program given by name, or by a path from `root` or from `~`. */
export function findProgram(program: string, root: string): string | undefined {
  const path = program.includes('/') ? program.replace(/^~(?=\/)/, homedir) : findOnPath(program, process.env.PATH);
  return path !== undefined && existsSync(resolve(root, path)) ? resolve(root, path) : undefined;
}

/** What a program printed, and its trouble if it did not end well. */
export async function runForReply(request: ProcessRequest): Promise<Reply> {
  const lines: string[] = [];
  const result = await runProcess({ ...request, onLine: (line) => lines.push(line) });
  const text = lines.join('\n');
  const next = 'Run its program by hand to see why.';
  if (result.timedOut) return { text, trouble: { ...timedOut(request.timeoutSeconds), output: result.tail } };
  if (result.outputCut) return { text: '', trouble: { reason: `printed over ${megabytes(limits.outputBytes)}`, next } };
  if (result.exitCode === 0) return { text };
  return { text, trouble: { reason: `exited with ${result.exitCode}`, next, output: result.tail } };
}

/** Also finds a path in `--flag=PATH` and in the script of `sh -c`. */
function changedFileIn(argv: readonly string[], root: string, changedPaths: readonly string[]): string | undefined {
  const words = argv.flatMap((argument) => [argument, ...argument.split(/[\s=;&|<>()'"]+/)]);
  const named = new Set(words.map((word) => relative(root, resolve(root, word))));
  return changedPaths.find((path) => named.has(path));
}

export function obstacleToRunning(
  argv: readonly string[],
  root: string,
  changedPaths: readonly string[],
): Trouble | undefined {
  const [program = ''] = argv;
  const changed = changedFileIn(argv, root, changedPaths);
  if (changed)
    return {
      reason: `runs ${changed}, which this change edits, so it may not judge the change`,
      next: 'Use another seat, or merge that edit on its own first.',
    };
  if (findProgram(program, root)) return undefined;
  const where = program.includes('/') ? 'does not exist' : 'is not on the PATH';
  return { reason: `needs ${inCode(program)}, which ${where}`, next: "Install it, or correct the seat's settings." };
}
