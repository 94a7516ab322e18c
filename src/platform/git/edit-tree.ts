import type { FileVersion } from '../../core/change.ts';
import { git, joinRecords } from './git.ts';
import type { Repository } from './repository.ts';
import { scratchIndex } from './scratch-index.ts';

/** Puts a stored version or new text at a path. With neither, the path is removed. */
export interface TreeEdit {
  path: string;
  version?: FileVersion;
  text?: string;
}

async function indexRecord(repository: Repository, { path, version, text }: TreeEdit): Promise<string> {
  if (text !== undefined) {
    const id = await git(repository.root, ['hash-object', '-w', '--stdin'], { input: text });
    return `${version?.mode ?? '100644'} ${id}\t${path}`;
  }
  return version ? `${version.mode} ${version.id}\t${path}` : `0 ${'0'.repeat(repository.emptyTree.length)}\t${path}`;
}

export async function editTree(repository: Repository, tree: string, edits: readonly TreeEdit[]): Promise<string> {
  if (edits.length === 0) return tree;
  const scratch = scratchIndex();
  const index = scratch.path;
  try {
    await git(repository.root, ['read-tree', tree], { index });
    const records: string[] = [];
    for (const edit of edits) records.push(await indexRecord(repository, edit));
    await git(repository.root, ['update-index', '-z', '--add', '--replace', '--index-info'], {
      index,
      input: joinRecords(records),
    });
    return await git(repository.root, ['write-tree'], { index });
  } finally {
    scratch.remove();
  }
}
