// An agent's sandbox and permissions do not cover its MCP servers, so the server keeps to limits of its own.
import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { ReadbackError } from '../../core/errors.ts';
import { openRepository } from '../../platform/git/repository.ts';
import { isInside } from '../../platform/paths.ts';
import { stateHome } from '../../platform/state.ts';
import { workFolders } from '../../platform/work-folders.ts';

const real = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

/** Some clients give a server only a few variables, so the folder counts too. */
export function isWorker(cwd: string): boolean {
  const runFolders = new RegExp(`^${workFolders(real(stateHome()), undefined)}(/|$)`);
  return Boolean(process.env.READBACK_RUN) || runFolders.test(real(cwd));
}

/** Links are followed, since one may lead anywhere. */
export async function requireInTree(cwd: string, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  const { root } = await openRepository(cwd);
  const outside = paths.find((path) => path.startsWith('~') || !isInside(real(resolve(real(cwd), path)), root));
  if (outside !== undefined)
    throw new ReadbackError(`${outside} is outside the working tree ${root}. Name a file inside it.`);
}

export async function worktreeAt(cwd: string, given: string): Promise<string> {
  const folder = resolve(cwd, given);
  const [own, other] = await Promise.all([openRepository(cwd), openRepository(folder).catch(() => undefined)]);
  if (other?.commonFolder !== own.commonFolder)
    throw new ReadbackError(`${given} is not a worktree of ${own.root}. \`git worktree list\` lists them.`);
  if (other.root !== own.root && isWorker(cwd))
    throw new ReadbackError("A run's worker may verify only its own worktree. Leave `worktree` out.");
  return folder;
}
