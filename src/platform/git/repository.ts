import { createHash } from 'node:crypto';
import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { ReadbackError } from '../../core/errors.ts';
import { tryGit } from './git.ts';

export interface Repository {
  /** The top of the working tree, or the git folder of a bare repository. */
  root: string;
  hasWorkingTree: boolean;
  gitFolder: string;
  /** Shared by all linked worktrees. */
  commonFolder: string;
  shallow: boolean;
  hash: 'sha1' | 'sha256';
  emptyTree: string;
}

const QUESTIONS = [
  '--is-shallow-repository',
  '--show-object-format',
  '--git-dir',
  '--git-common-dir',
  '--is-inside-work-tree',
  '--show-cdup',
];

export async function openRepository(folder: string): Promise<Repository> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new ReadbackError(`${folder} is not a folder. Give -C the path of a git repository.`);
  }
  const start = realpathSync(folder);
  const { ok, stdout, stderr } = await tryGit(start, ['rev-parse', ...QUESTIONS]);
  if (!ok) {
    throw new ReadbackError(
      stderr.includes('not a git repository')
        ? `${start} is not a git repository. Run Readback inside one, name one with -C DIR, or start one with \`git init\`.`
        : `git cannot open ${start}: ${stderr}`,
    );
  }
  const [shallow, format, gitFolder = '', commonFolder = '', inside, toTop = ''] = stdout.toString().split('\n');
  const hash = format === 'sha256' ? format : 'sha1';
  const hasWorkingTree = inside === 'true';
  return {
    root: resolve(start, hasWorkingTree ? toTop : gitFolder),
    hasWorkingTree,
    gitFolder: resolve(start, gitFolder),
    commonFolder: realpathSync(resolve(start, commonFolder)),
    shallow: shallow === 'true',
    hash,
    emptyTree: createHash(hash).update('tree 0\0').digest('hex'),
  };
}
