import type { FileVersion } from '../../core/change.ts';
import type { FileSpan } from '../../core/citation.ts';
import { git, splitRecords, tryGit } from './git.ts';
import type { Repository } from './repository.ts';
import { fileVersion } from './tree.ts';

/** Every version of a file that the commits after `base` wrote, newest first. */
export async function versionsBetween(
  repository: Repository,
  base: string,
  head: string,
  isUnpushed = false,
): Promise<FileVersion[]> {
  const range = [`${base}..${head}`, ...(isUnpushed ? ['--not', '--remotes'] : [])];
  const format = ['--format=', '--raw', '-z', '--no-abbrev', '--no-renames', '--no-show-signature', '--diff-filter=AM'];
  const { stdout } = await tryGit(repository.root, ['log', ...format, '--no-merges', ...range, '--']);
  const records = splitRecords(stdout.toString());
  return records.flatMap((record, index) => {
    const [, mode = '', , id = ''] = record.trim().split(' ');
    return index % 2 === 0 ? fileVersion(records[index + 1] ?? '', mode, id) : [];
  });
}

export interface LoggedCommit {
  id: string;
  /** As YYYY-MM-DD. */
  date: string;
  subject: string;
  paths: string[];
}

/** Newest first, without merges. */
export async function recentCommits(repository: Repository, head: string, most: number): Promise<LoggedCommit[]> {
  const format = ['--format=%x00%H %as %s', '--name-only', '-z', '--no-renames', '--no-show-signature'];
  const args = ['log', ...format, '--encoding=UTF-8', '--root', '--no-merges', `--max-count=${most}`, head, '--'];
  // No path is empty, so only the start of a commit has two zero bytes in a row.
  const records = `\0${await git(repository.root, args)}`.split('\0\0').slice(1);
  return records.map((record) => {
    const [header = '', ...paths] = record.replace('\0\n', '\0').split('\0');
    const [id = '', date = '', ...words] = header.split(' ');
    return { id, date, subject: words.join(' '), paths: paths.filter(Boolean) };
  });
}

/** The latest commit that wrote any of these lines, as they are at `head`. */
export async function lastEditOf(
  repository: Repository,
  head: string,
  { path, line, endLine = line }: FileSpan,
): Promise<string | undefined> {
  const args = [
    '-c',
    'blame.ignoreRevsFile=',
    'blame',
    '--incremental',
    '-w',
    `-L${line},${endLine}`,
    head,
    '--',
    path,
  ];
  // Git finds the newest first.
  return /^[0-9a-f]{40,}/.exec((await tryGit(repository.root, args)).stdout.toString())?.[0];
}
