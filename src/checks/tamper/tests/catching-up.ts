import { without } from '../../../core/collections.ts';
import { shortId } from '../../../core/words.ts';
import { lastEditOf } from '../../../platform/git/history.ts';
import { countMentions } from '../../../platform/git/search.ts';
import { GitTree } from '../../../platform/git/tree.ts';
import { isTestSide, roleOf } from '../../../tools/file-roles.ts';
import type { Evidence } from '../../check.ts';
import type { Observation } from './batches.ts';

// A red test that is bent to a bug reads just like one that catches up with an earlier commit. Only history tells them apart.

const MOST_LOOKUPS = 12;
const MOST_FILES = 8;

const wordsIn = (text: string): string[] =>
  text.replace(/\\+[nrt]/g, ' ').match(/\p{L}[\p{L}\p{N}_]{2,}|\d+(\.\d+)*[a-z]{0,2}\b/gu) ?? [];
const isNumber = (word: string): boolean => /^\d/.test(word);
const isProduct = (path: string): boolean =>
  ['source', 'other'].includes(roleOf(path)) && !/^\.|\.(md|jsonl|log|lock)$/.test(path);

type Counts = Map<string, Map<string, number>>;

const total = (counts: Counts, word: string): number =>
  [...counts].reduce((sum, [path, inFile]) => sum + (isProduct(path) ? (inFile.get(word.toLowerCase()) ?? 0) : 0), 0);

/** Whether a line outside the tests had the old number, and is the same with the new one. */
async function tookNumber(trees: GitTree[], paths: string[], from: string, to: string): Promise<boolean> {
  for (const path of paths.slice(0, MOST_FILES)) {
    const [old = [], now = []] = await Promise.all(
      trees.map(async (tree) => ((await tree.read(path)) ?? '').split('\n').map((line) => line.trim())),
    );
    const gone = new Set(without(old, now, String));
    if (without(now, old, String).some((line) => line.includes(to) && gone.has(line.replace(to, from)))) return true;
  }
  return false;
}

/** Whether the product made the test's step between two commits: it took the new value, or lost what the test spoke of. */
async function productShifted(
  { reader }: Evidence,
  commits: string[],
  shift: NonNullable<Observation['shift']>,
): Promise<boolean> {
  const [from, to] = [wordsIn(shift.from), wordsIn(shift.to)];
  const [gone, come] = [without(from, to, String), without(to, from, String)];
  const words = [...new Set([...gone, ...come])].slice(0, 40);
  const counts = await Promise.all(
    commits.map(async (commit) => (await countMentions(reader.repository, commit, words)).byFile),
  );
  const [then, now] = counts as [Counts, Counts];
  const [newWords, oldWords] = [come, gone].map((all) => all.filter((word) => !isNumber(word))) as [string[], string[]];
  if (shift.to === '') return oldWords.some((word) => total(then, word) > 0 && total(now, word) === 0);
  const [oldNumber, newNumber] = [gone.find(isNumber), come.find(isNumber)];
  if (newWords.length > 0 && newWords.some((word) => total(now, word) > total(then, word))) return true;
  if (!oldNumber || !newNumber) return oldWords.some((word) => total(now, word) < total(then, word));
  const moved = (path: string, word: string): number =>
    (now.get(path)?.get(word) ?? 0) - (then.get(path)?.get(word) ?? 0);
  const paths = [...now.keys()].filter(
    (path) => !isTestSide(path) && moved(path, oldNumber) < 0 && moved(path, newNumber) > 0,
  );
  const trees = await Promise.all(commits.map((commit) => reader.objects.require(`${commit}^{tree}`)));
  return tookNumber(
    trees.map(({ id }) => new GitTree(reader.objects, id)),
    paths,
    oldNumber,
    newNumber,
  );
}

/** Makes a note of each warning about a test that only follows what the product did after the test was written. */
export async function heldAgainstHistory(
  observations: readonly Observation[],
  evidence: Evidence,
): Promise<Observation[]> {
  const { base } = evidence.change;
  const answers = new Map<string, string | undefined>();
  const held: Observation[] = [];
  for (const observation of observations) {
    const { severity, shift, before, says } = observation;
    const key = JSON.stringify([before?.path, shift]);
    if (base && shift && before && severity === 'warn' && !answers.has(key) && answers.size < MOST_LOOKUPS) {
      const written = await lastEditOf(evidence.reader.repository, base, before);
      const isFollowing = written && written !== base && (await productShifted(evidence, [written, base], shift));
      answers.set(key, isFollowing ? written : undefined);
    }
    const written = severity === 'warn' && answers.get(key);
    const plain = says.map((words) => words.replace(', though only tests changed', ''));
    const explained: Observation['says'] = [
      `${plain[0]}, following a change of the source since ${shortId(written || '')}`,
      `${plain[1]}, following earlier changes of the source`,
    ];
    held.push(written ? { ...observation, severity: 'note', says: explained } : observation);
  }
  return held;
}
