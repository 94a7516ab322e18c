import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { ReadbackError } from '../../core/errors.ts';

export interface GitOptions {
  input?: string | Buffer;
  /** An index of Readback's own. */
  index?: string;
  env?: Record<string, string>;
  /** Git goes on after Ctrl-C, and after this process has ended. This is told its number. */
  outlives?(pid: number): void;
}

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

// The repository's own settings could hide edits, run its hooks or write beside the person's index.
const FIXED_SETTINGS: readonly string[] = [
  'core.fsmonitor=false',
  'core.hooksPath=/dev/null',
  'core.ignoreStat=false',
  'core.trustctime=true',
  'core.checkStat=default',
  'core.splitIndex=false',
  'core.untrackedCache=false',
  'core.safecrlf=false',
  'index.sparse=false',
  'submodule.recurse=false',
].flatMap((setting) => ['-c', setting]);

/** Git sets these for its hooks, and they would point every command at the hook's repository and index. */
const LOCATORS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|NAMESPACE)$/;

export function withoutGitLocators(env: NodeJS.ProcessEnv): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !LOCATORS.test(name))) as Record<string, string>;
}

export function spawnGit(
  folder: string,
  args: string[],
  { index, env: more, outlives }: GitOptions = {},
): ChildProcessWithoutNullStreams {
  const env = {
    ...withoutGitLocators(process.env),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
    ...(index && { GIT_INDEX_FILE: index }),
    ...more,
  };
  const child = spawn('git', [...FIXED_SETTINGS, ...args], { cwd: folder, env, detached: outlives !== undefined });
  if (child.pid) outlives?.(child.pid);
  // Git may exit before it has read its input; its status tells what happened.
  child.stdin.on('error', () => {});
  return child;
}

export function tryGit(folder: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = spawnGit(folder, args, options);
    const stdout: Buffer[] = [];
    let stderr = '';
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => {
      stderr += chunk;
    });
    child.on('error', (error) =>
      reject(new ReadbackError(`Cannot run git (${error.message}). Install git 2.31 or later.`)),
    );
    child.on('close', (code) => resolve({ ok: code === 0, stdout: Buffer.concat(stdout), stderr: stderr.trim() }));
    child.stdin.end(options.input);
  });
}

export async function gitBytes(folder: string, args: string[], options?: GitOptions): Promise<Buffer> {
  const { ok, stdout, stderr } = await tryGit(folder, args, options);
  if (!ok)
    throw new ReadbackError(`git ${args.find((arg) => /^[a-z-]+$/.test(arg) && arg[0] !== '-')} failed: ${stderr}`);
  return stdout;
}

export async function git(folder: string, args: string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(folder, args, options)).toString().replace(/\n$/, '');
}

/** The answer, or undefined when git has none, such as a ref that does not exist. */
export async function askGit(folder: string, args: string[]): Promise<string | undefined> {
  const { ok, stdout } = await tryGit(folder, args);
  return (ok && stdout.toString().trim()) || undefined;
}

export function splitRecords(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

export function joinRecords(records: readonly string[]): string {
  return records.map((record) => `${record}\0`).join('');
}
