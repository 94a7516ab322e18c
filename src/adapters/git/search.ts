import { ReadbackError } from '../../core/errors.ts';
import { splitRecords, tryGit } from './git.ts';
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
