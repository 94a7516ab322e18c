import type { ChangedFile } from '../../core/change.ts';
import { git, splitRecords } from './git.ts';
import type { Repository } from './repository.ts';
import { fileVersion } from './tree.ts';

const ABSENT = '000000';

export async function changedFiles(repository: Repository, from: string, to: string): Promise<ChangedFile[]> {
  if (from === to) return [];
  const args = ['diff-tree', '-r', '-z', '--raw', '--find-renames', '--ignore-submodules=none', from, to];
  const records = splitRecords(await git(repository.root, args));
  const files: ChangedFile[] = [];
  for (let at = 0; at < records.length; ) {
    const [oldMode = '', newMode = '', oldId = '', newId = '', status = ''] = (records[at++] ?? '').slice(1).split(' ');
    const oldPath = records[at++] ?? '';
    const path = status.startsWith('R') ? (records[at++] ?? '') : oldPath;
    files.push({
      path,
      before: oldMode === ABSENT ? undefined : fileVersion(oldPath, oldMode, oldId),
      after: newMode === ABSENT ? undefined : fileVersion(path, newMode, newId),
    });
  }
  return files;
}
