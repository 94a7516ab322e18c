import { existsSync, mkdirSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { messageOf, ReadbackError } from '../core/errors.ts';
import { fingerprint } from '../core/fingerprint.ts';

function platformStateFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state');
}

function ensureFolder(folder: string): string {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return realpathSync(folder);
  } catch (error) {
    throw new ReadbackError(
      `Cannot keep state in ${folder} (${messageOf(error)}). Set READBACK_HOME to a folder that you can write to.`,
    );
  }
}

export function stateHome(chosen?: string): string {
  return ensureFolder(resolve(chosen || process.env.READBACK_HOME || join(platformStateFolder(), 'readback')));
}

/** For what can be made again: the state folder, or else a private one among the caches or temporary files. */
export function folderWithoutSpaces(home: string): string {
  if (!/\s/.test(home)) return home;
  const caches = join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  const parent = [caches, tmpdir()].find((path) => existsSync(path) && !/\s/.test(realpathSync(path))) ?? '/tmp';
  const folder = ensureFolder(join(parent, `readback-${fingerprint(home).slice(0, 8)}`));
  const { uid, mode } = statSync(folder);
  if (uid === process.getuid?.() && (mode & 0o077) === 0) return folder;
  throw new ReadbackError(`${folder} is not yours alone. Remove it, or set READBACK_HOME to a path with no space.`);
}

/** One folder for all the worktrees of a repository. */
export function repositoryState(home: string, commonGitFolder: string): string {
  const project = basename(commonGitFolder) === '.git' ? dirname(commonGitFolder) : commonGitFolder;
  const name = basename(project).replace(/\W+/g, '-').slice(0, 40);
  return ensureFolder(join(home, 'repositories', `${name}-${fingerprint(commonGitFolder).slice(0, 12)}`));
}

/** For what happens outside any repository. */
export function machineState(home: string): string {
  return ensureFolder(join(home, 'machine'));
}

export function allStateFolders(home: string): string[] {
  const parent = join(home, 'repositories');
  return [machineState(home), ...(existsSync(parent) ? readdirSync(parent).map((name) => join(parent, name)) : [])];
}
