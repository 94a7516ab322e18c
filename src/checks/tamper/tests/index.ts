import { count } from '../../../core/words.ts';
import type { ChangeFacts } from '../change-facts.ts';
import type { Examination } from '../weakening.ts';
import { compareAssertions } from './assertions/index.ts';
import { batched, type Observation } from './batches.ts';
import { MOST_VERSIONS, testsOnlyInHistory } from './branch-history.ts';
import { findCannotFail } from './cannot-fail.ts';
import { heldAgainstHistory } from './catching-up.ts';
import { findSelfMocks } from './mocks.ts';
import { editedHelpers, type Pairing, pairByLikeness, type TestPair } from './pairs.ts';
import { findRemovals } from './removed.ts';
import { heldAgainstRuns } from './runs.ts';
import { findFocus, findHelperSkips, findSkips, isNetUnskipping } from './skipped.ts';
import { compareRows } from './tables.ts';
import { findUncollected } from './uncollected.ts';

function judgePair(pair: TestPair, facts: ChangeFacts): Observation[] {
  const skips = findSkips(pair, facts);
  // What a test that does not run asserts is beside the point.
  if (skips.some(({ severity }) => severity === 'block')) return skips;
  const around = [...compareRows(pair, facts), ...findSelfMocks(pair.now, pair.was, facts)];
  if (!pair.isEdited) return [...skips, ...around];
  const places = new Set(skips.map(({ before }) => before?.line));
  const changes = compareAssertions(pair, facts).filter(({ before }) => !places.has(before?.line));
  return [...skips, ...changes, ...around];
}

/** `byFile` holds the pairing within each changed file. What is left over there is matched across the whole change. */
export async function examineTests(
  byFile: readonly Pairing[],
  facts: ChangeFacts,
): Promise<Omit<Examination, 'examined'>> {
  const moved = pairByLikeness(
    byFile.flatMap(({ lost }) => lost),
    byFile.flatMap(({ gained }) => gained),
  );
  const pairs = [...byFile.flatMap((pairing) => pairing.pairs), ...moved.pairs];
  const history = await testsOnlyInHistory(facts.evidence);
  const abandoned = pairByLikeness(
    history.tests,
    byFile.flatMap(({ gained }) => gained),
  ).lost;
  const isProgress = isNetUnskipping(pairs);
  const seen = [
    ...pairs.flatMap((pair) => judgePair(pair, facts)),
    ...facts.edits
      .flatMap(editedHelpers)
      .flatMap((pair) => [
        ...compareAssertions(pair, facts).filter(({ rule }) => rule === 'tamper/assertion-weakened'),
        ...findHelperSkips(pair, facts),
      ]),
    ...moved.gained.flatMap(findCannotFail),
    ...moved.gained.flatMap((test) => findSelfMocks(test, undefined, facts)),
    ...(await findRemovals({ pairs, lost: [...moved.lost, ...abandoned], gained: moved.gained }, facts)),
  ].map(
    (observation): Observation =>
      isProgress && observation.severity === 'block' ? { ...observation, severity: 'warn' } : observation,
  );
  const focus = byFile.flatMap(({ pairs: kept, lost, gained }) =>
    findFocus([...kept.map(({ was }) => was), ...lost], [...kept.map(({ now }) => now), ...gained]),
  );
  const item = `${count(history.unread, 'older version')} of test files on this branch`;
  return {
    weakenings: [
      ...focus,
      ...facts.edits.flatMap((edit) => findUncollected(edit, facts)),
      ...batched(await heldAgainstHistory(heldAgainstRuns(seen, facts.evidence), facts.evidence)),
    ],
    leftOut: history.unread > 0 ? [{ item, reason: `only the latest ${MOST_VERSIONS} are read` }] : [],
  };
}
