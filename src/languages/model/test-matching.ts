import { nameParts, overlap, sameTokens, similarity } from './source-text.ts';

/** What tells one test from another. `tokens` is absent when its source is not known. */
export interface Likeness {
  name: string;
  tokens?: readonly string[];
}

const SIMILAR_BODY = 0.6;
const SIMILAR_NAME = 0.3;
/** For languages whose source is not read. */
const SIMILAR_NAME_ALONE = 0.75;
/** Beyond this many pairs, only tests that kept their name or their body are matched. */
const MOST_PAIRS = 40_000;
const MOST_NAMESAKES = 20;

const isLiteral = (token: string): boolean => /^["\d]/.test(token);

/** How surely `now` is `was` under another name or in another place; 0 when it is not. */
function matchScore(was: Likeness, now: Likeness): number {
  if (was.name === now.name) return 3 + similarity(was.tokens ?? [], now.tokens ?? []);
  const names = overlap(nameParts(was.name), nameParts(now.name));
  if (!was.tokens && !now.tokens) return names >= SIMILAR_NAME_ALONE ? names : 0;
  if (!was.tokens || !now.tokens) return 0;
  if (sameTokens(was.tokens, now.tokens)) return 2 + names;
  // Most tests of a file look alike, so a like body needs a like name or the same input.
  const input = was.tokens.find(isLiteral);
  if (names < SIMILAR_NAME && (input === undefined || input !== now.tokens.find(isLiteral))) return 0;
  const body = similarity(was.tokens, now.tokens);
  return body >= SIMILAR_BODY ? body : 0;
}

/** Pairs tests that went with those that came: a rename, a move, an edited row of a table. */
export function pairTests<T>(lost: readonly T[], gained: readonly T[], likenessOf: (test: T) => Likeness): Map<T, T> {
  const successors = new Map<T, T>();
  const taken = new Set<T>();
  const match = (keyOf: (likeness: Likeness) => string | undefined, most: number): void => {
    const groups = new Map<string | undefined, { lost: T[]; gained: T[] }>();
    for (const [side, tests] of [
      ['lost', lost],
      ['gained', gained],
    ] as const) {
      for (const test of tests.filter((one) => !successors.has(one) && !taken.has(one))) {
        const key = keyOf(likenessOf(test));
        if (!groups.has(key)) groups.set(key, { lost: [], gained: [] });
        if (key !== undefined) groups.get(key)?.[side].push(test);
      }
    }
    for (const group of groups.values()) {
      const rivalsOf = (index: number): T[] =>
        group.gained.length > most ? group.gained.slice(index, index + most) : group.gained;
      const pairs = group.lost.flatMap((was, index) =>
        rivalsOf(index).map((now) => ({ was, now, score: matchScore(likenessOf(was), likenessOf(now)) })),
      );
      for (const { was, now, score } of pairs.sort((a, b) => b.score - a.score)) {
        if (score === 0 || successors.has(was) || taken.has(now)) continue;
        successors.set(was, now);
        taken.add(now);
      }
    }
  };
  if (lost.length === 0) return successors;
  match(({ name }) => name, MOST_NAMESAKES);
  match(({ tokens }) => tokens?.join(' '), MOST_NAMESAKES);
  if ((lost.length - taken.size) * (gained.length - taken.size) <= MOST_PAIRS)
    match(() => '', Number.POSITIVE_INFINITY);
  return successors;
}
