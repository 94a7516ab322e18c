import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { git } from './git.ts';

export type Files = Record<string, string>;

const AUTHOR = ['-c', 'user.name=Readback', '-c', 'user.email=readback@example.com'];

function writeFiles(root: string, files: Files): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

/** Makes a repository with one commit for each set of files, whatever the person's own git settings ignore or sign. */
export async function makeRepository(root: string, commits: readonly Files[]): Promise<void> {
  mkdirSync(root, { recursive: true });
  await git(root, ['init', '--initial-branch=main']);
  for (const files of commits) {
    writeFiles(root, files);
    await git(root, ['add', '--force', '.']);
    await git(root, [...AUTHOR, 'commit', '--no-gpg-sign', '-m', 'Change']);
  }
}
