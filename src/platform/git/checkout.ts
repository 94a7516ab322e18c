import { copyFileSync, cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { removeTree } from '../paths.ts';
import { git, splitRecords, tryGit } from './git.ts';
import type { Repository } from './repository.ts';
import { scratchIndex } from './scratch-index.ts';

export interface Checkout {
  folder: string;
  /** Kept outside the folder, where the commands that run in it cannot reach. */
  index: string;
}

// The copy's own .git is never consulted: a test could have written settings into it that run a command.
function into(gitFolder: string, folder: string): string[] {
  return [
    `--git-dir=${gitFolder}`,
    `--work-tree=${folder}`,
    '-c',
    'core.sparseCheckout=false',
    '-c',
    'core.bare=false',
  ];
}

async function fillSubmodules(liveRoot: string, gitFolder: string, { folder, index }: Checkout): Promise<void> {
  if (!existsSync(join(folder, '.gitmodules'))) return;
  for (const record of splitRecords(
    await git(folder, [...into(gitFolder, folder), 'ls-files', '--stage', '-z'], { index }),
  )) {
    const [, commit, path] = /^160000 (\w+) \d\t(.*)$/s.exec(record) ?? [];
    if (!commit || !path || !existsSync(join(liveRoot, path, '.git'))) continue;
    const scratch = scratchIndex();
    const inner = { folder: join(folder, path), index: scratch.path };
    const innerGit = join(liveRoot, path, '.git');
    try {
      removeTree(inner.folder);
      mkdirSync(inner.folder);
      await git(inner.folder, [...into(innerGit, inner.folder), 'read-tree', '-u', '--reset', commit], {
        index: inner.index,
      });
      await fillSubmodules(join(liveRoot, path), innerGit, inner);
    } finally {
      scratch.remove();
    }
  }
}

/** Makes the folder hold exactly the tree, writing only the files that differ from its last use. */
export async function checkOut(repository: Repository, tree: string, checkout: Checkout): Promise<void> {
  const { folder, index } = checkout;
  const run = (...args: string[]): Promise<string> =>
    git(folder, [...into(repository.gitFolder, folder), ...args], { index });
  removeTree(join(folder, '.git'));
  const cleaned =
    existsSync(index) &&
    existsSync(folder) &&
    (await tryGit(folder, [...into(repository.gitFolder, folder), 'clean', '-ffdxq'], { index })).ok;
  if (!cleaned) {
    for (const path of [folder, index]) removeTree(path);
    mkdirSync(folder);
  }
  await run('read-tree', '-u', '--reset', tree);
  await fillSubmodules(repository.root, repository.gitFolder, checkout);
}

/** Builds and tests ask git for versions and file lists, so the copy is a repository too, on borrowed objects. */
export function addGitFolder(
  repository: Repository,
  { folder, index }: Checkout,
  head: string | null,
  objects: string,
): void {
  const own = join(folder, '.git');
  mkdirSync(join(own, 'objects', 'info'), { recursive: true });
  mkdirSync(join(own, 'refs'));
  writeFileSync(join(own, 'objects', 'info', 'alternates'), `${objects}\n`);
  writeFileSync(join(own, 'HEAD'), `${head ?? 'ref: refs/heads/main'}\n`);
  // Only where it is needed: every build of .NET 8 reads this file, and fails at an extension that it does not know.
  const format = repository.hash === 'sha1' ? '0' : `1\n[extensions]\nobjectFormat = ${repository.hash}`;
  writeFileSync(join(own, 'config'), `[core]\nrepositoryformatversion = ${format}\n`);
  copyFileSync(index, join(own, 'index'));
  for (const name of ['packed-refs', 'shallow', 'refs/tags']) {
    const original = join(repository.commonFolder, name);
    if (existsSync(original)) cpSync(original, join(own, name), { recursive: true });
  }
}

export async function untrackedOrModified(repository: Repository, { folder, index }: Checkout): Promise<string[]> {
  return splitRecords(
    await git(folder, [...into(repository.gitFolder, folder), 'ls-files', '-z', '--others', '--modified'], { index }),
  );
}
