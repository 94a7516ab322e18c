import type { FileVersion } from '../../core/change.ts';
import { splitRecords, tryGit } from './git.ts';
import type { Repository } from './repository.ts';
import { fileVersion } from './tree.ts';

/** Every version of a file that the commits after `base` wrote, newest first. */
export async function versionsBetween(repository: Repository, base: string, head: string): Promise<FileVersion[]> {
  const format = ['--format=', '--raw', '-z', '--no-abbrev', '--no-renames', '--no-show-signature', '--diff-filter=AM'];
  const { stdout } = await tryGit(repository.root, ['log', ...format, '--no-merges', `${base}..${head}`, '--']);
  const records = splitRecords(stdout.toString());
  return records.flatMap((record, index) => {
    const [, mode = '', , id = ''] = record.trim().split(' ');
    return index % 2 === 0 ? fileVersion(records[index + 1] ?? '', mode, id) : [];
  });
}
