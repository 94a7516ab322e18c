import type { ParsedFile } from '../../adapters/change-reader.ts';
import { nameParts, overlap, sameTokens, similarity } from '../../core/source-text.ts';
import type { TestResult } from '../../core/test-run.ts';
import { type Located, locate } from './locate.ts';

export interface Candidate {
  id: string;
  test: TestResult;
  place?: Located;
}

const SIMILAR_BODY = 0.6;
const SIMILAR_NAME = 0.3;

const isLiteral = (token: string): boolean => /^["\d]/.test(token);

/** How surely `now` is `was` under another name or in another place; 0 when it is not. */
function kinship(was: Candidate, now: Candidate): number {
  const [oldName = '', newName = ''] = [was, now].map(({ test }) => test.title.at(-1));
  const [oldTokens = [], newTokens = []] = [was, now].map(({ place }) => place?.testCase.tokens);
  const body = similarity(oldTokens, newTokens);
  if (oldName === newName) return 3 + body;
  if (!was.place || !now.place) return 0;
  if (sameTokens(oldTokens, newTokens)) return 2 + overlap(nameParts(oldName), nameParts(newName));
  // Most tests of a file look alike, so a like body needs a like name or the same input.
  const [oldInput, newInput] = [oldTokens, newTokens].map((tokens) => tokens.find(isLiteral));
  const isAkin =
    overlap(nameParts(oldName), nameParts(newName)) >= SIMILAR_NAME ||
    (oldInput !== undefined && oldInput === newInput);
  return body >= SIMILAR_BODY && isAkin ? body : 0;
}

export function candidates(tests: readonly [string, TestResult][], files: readonly ParsedFile[]): Candidate[] {
  return tests.map(([id, test]) => ({ id, test, place: locate(test, files) }));
}

/** Beyond this many pairs, only tests that kept their name are matched. */
const MOST_PAIRS = 250_000;

/** Pairs tests that stopped running with those that began to: a rename, a move, an edited row of a table. */
export function findSuccessors(lost: readonly Candidate[], gained: readonly Candidate[]): Map<string, Candidate> {
  const byName = new Map<string | undefined, Candidate[]>();
  for (const now of gained) byName.set(now.test.title.at(-1), [...(byName.get(now.test.title.at(-1)) ?? []), now]);
  const rivalsOf = (was: Candidate): readonly Candidate[] =>
    byName.get(was.test.title.at(-1)) ?? (lost.length * gained.length > MOST_PAIRS ? [] : gained);
  const pairs = lost
    .flatMap((was) => rivalsOf(was).map((now) => ({ was, now, score: kinship(was, now) })))
    .filter(({ score }) => score > 0);
  const successors = new Map<string, Candidate>();
  const taken = new Set<Candidate>();
  for (const { was, now } of pairs.sort((a, b) => b.score - a.score)) {
    if (successors.has(was.id) || taken.has(now)) continue;
    successors.set(was.id, now);
    taken.add(now);
  }
  return successors;
}
