import { posix } from 'node:path';
import type { LoggedCommit } from '../../../platform/git/history.ts';
import { weightOf } from '../../../services/inquiry/file-weight.ts';
import { roleOf } from '../../../tools/file-roles.ts';
import type { Candidate, WeighedTerm } from './relevance.ts';
import { byRank, sumOf } from './relevance.ts';
import { termsIn } from './terms.ts';

// Words find the place of a change. What else it will touch, the history knows.
/** A larger commit is a rename, a reformat or a release, and ties nothing together. */
const LARGEST_COMMIT = 15;
const ANCHORS = 3;
const SIMILAR_COMMITS = 5;
/** Each beside the best match of the words, which counts 1. */
const WEIGHTS = { similar: 0.4, together: 0.7, testOf: 0.6, habit: 0.5 };

const stemOf = (path: string): string => {
  const stem = posix.basename(path).replace(/^tests?_|[._-](test|spec|tst)s?\..*|(?<=[a-z])Tests?\..*|\..*/g, '');
  return /^(index|mod|__init__)$/.test(stem)
    ? `${posix.basename(posix.dirname(path))}/${stem}`
    : stem.replace(/^_/, '');
};

function tally(commits: readonly LoggedCommit[], share: (commit: LoggedCommit) => number): Map<string, number> {
  const totals = new Map<string, number>();
  for (const commit of commits)
    for (const path of commit.paths) totals.set(path, (totals.get(path) ?? 0) + share(commit));
  return totals;
}

/** The files of the commits whose subjects are most like the idea, from 0 to 1. */
function ofSimilarCommits(commits: readonly LoggedCommit[], terms: readonly WeighedTerm[]): Map<string, number> {
  const likeness = new Map(commits.map((commit) => [commit, sumOf(termsIn(commit.subject, terms)) ** 2]));
  const of = (commit: LoggedCommit): number => likeness.get(commit) ?? 0;
  const best = commits.toSorted((a, b) => of(b) - of(a)).slice(0, SIMILAR_COMMITS);
  const total = best.reduce((sum, commit) => sum + of(commit), 0);
  return tally(best, (commit) => (total > 0 ? of(commit) / total : 0));
}

/** Ranks anew, with the tests of the best matches, the files that change along with them, and those that always do. */
export function withCompanions(
  matches: readonly Candidate[],
  paths: readonly string[],
  history: readonly LoggedCommit[],
  terms: readonly WeighedTerm[],
): Candidate[] {
  // The oldest may be the import of all that there was.
  const commits = history.slice(0, -1).filter((commit) => commit.paths.length <= LARGEST_COMMIT);
  const best = Math.max(0, ...matches.slice(0, 100).map(({ score }) => score));
  const named = new Set(matches.filter(({ isNamed }) => isNamed).map(({ path }) => path));
  const scores = new Map(matches.map(({ path, score }) => [path, named.has(path) ? 1 : score / (best || 1)]));
  const add = (amounts: Iterable<[string, number]>, weight: number): void => {
    for (const [path, amount] of amounts) scores.set(path, (scores.get(path) ?? 0) + weight * amount);
  };
  add(ofSimilarCommits(commits, terms), WEIGHTS.similar);

  const present = new Set(paths);
  const anchors = [...scores]
    .filter(([path, score]) => score > 0 && present.has(path) && roleOf(path) === 'source')
    .sort(([, a], [, b]) => b - a)
    .slice(0, ANCHORS);
  const tests = paths.filter((path) => roleOf(path) === 'test');
  for (const [index, [anchor]] of anchors.entries()) {
    const along = commits.filter((commit) => commit.paths.includes(anchor));
    const together = tally(along, () => 1 / (along.length + 2));
    together.delete(anchor);
    add(together, WEIGHTS.together / (index + 1));
    const own = tests.filter((path) => stemOf(path) === stemOf(anchor));
    add(
      own.map((path) => [path, 1 / Math.sqrt(own.length)]),
      WEIGHTS.testOf / (index + 1),
    );
  }
  const ofCode = commits.filter((commit) => commit.paths.some((path) => roleOf(path) === 'source'));
  if (anchors.length > 0)
    add(
      tally(ofCode, () => 1 / (ofCode.length + 10)),
      WEIGHTS.habit,
    );

  // What goes along with the best match never outranks it.
  const [first] = anchors[0] ?? [];
  if (first) scores.set(first, [...scores.values()].reduce((a, b) => Math.max(a, b)) * 1.01);

  return [...scores]
    .filter(([path]) => present.has(path) && (named.has(path) || weightOf(path) > 0))
    .map(([path, score]) => ({ path, score, isNamed: named.has(path) }))
    .sort(byRank);
}
