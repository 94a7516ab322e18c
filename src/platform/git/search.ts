import { ReadbackError } from '../../core/errors.ts';
import { spawnGit, splitRecords, tryGit } from './git.ts';
import type { Repository } from './repository.ts';

/** The text files of a tree that hold any of the strings. */
export async function filesMentioning(
  repository: Repository,
  tree: string,
  strings: readonly string[],
): Promise<string[]> {
  if (strings.length === 0) return [];
  const args = ['grep', '--no-color', '-z', '-l', '-I', '-F', '-f', '-', tree];
  const { ok, stdout, stderr } = await tryGit(repository.root, args, { input: `${strings.join('\n')}\n` });
  // A partial clone lacks some blobs, which are mostly large assets.
  if (!ok && stderr.replace(/^error: .*unable to read \w+$/gm, '').trim())
    throw new ReadbackError(`git grep failed: ${stderr}`);
  return splitRecords(stdout.toString()).map((record) => record.slice(tree.length + 1));
}

export const SEARCH_SECONDS = 20;

export interface Mentions {
  /** For each file, how often it holds each string, in lower case. */
  byFile: Map<string, Map<string, number>>;
  /** False when the search ran out of time, or git could not read every file. */
  isWhole: boolean;
}

/** Reads a tree once, whatever the number of strings. Case is ignored in ASCII letters. */
export function countMentions(
  repository: Repository,
  tree: string,
  strings: readonly string[],
  folder = '',
): Promise<Mentions> {
  const byFile: Mentions['byFile'] = new Map();
  if (strings.length === 0) return Promise.resolve({ byFile, isWhole: true });
  const format = ['--no-color', '--no-line-number', '--no-column', '-z', '-o'];
  const within = folder ? ['--', `:(literal)${folder}`] : [];
  const child = spawnGit(repository.root, ['grep', ...format, '-I', '-i', '-F', '-f', '-', tree, ...within]);
  const timer = setTimeout(() => child.kill(), SEARCH_SECONDS * 1000);
  let rest = '';
  let hasComplained = false;
  child.stderr.on('data', () => {
    hasComplained = true;
  });
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    const text = rest + chunk;
    let end = 0;
    for (const [record, name = '', match = ''] of text.matchAll(/([^\0]+)\0([^\n]*)\n/gy)) {
      const [path, found] = [name.slice(tree.length + 1), match.toLowerCase()];
      const counts = byFile.get(path) ?? new Map<string, number>();
      byFile.set(path, counts.set(found, (counts.get(found) ?? 0) + 1));
      end += record.length;
    }
    rest = text.slice(end);
  });
  child.stdin.end(`${strings.join('\n')}\n`);
  return new Promise<Mentions>((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (code) => resolve({ byFile, isWhole: code !== null && !hasComplained }));
  }).finally(() => clearTimeout(timer));
}
