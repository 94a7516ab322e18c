import type { Assertion } from '../../../../languages/model/test-body.ts';
import type { ChangeFacts } from '../../change-facts.ts';
import type { Observation } from '../batches.ts';
import type { TestPair } from '../pairs.ts';
import { followSubject } from './changed.ts';
import { findDisarmed } from './disarmed.ts';
import { judgeDropped } from './dropped.ts';
import { EditedTest } from './edited-test.ts';
import { Spare } from './spare.ts';

/** Each finding's id covers the whole test, so more would add nothing to approve, and cost the square of its size. */
const MOST_PER_TEST = 20;

export function compareAssertions(pair: TestPair, facts: ChangeFacts): Observation[] {
  const test = new EditedTest(pair, facts);
  const observations = findDisarmed(test);
  const spare = new Spare(test.gained, test.current);
  const unmatched: Assertion[] = [];
  for (const old of test.lost) {
    const shifted = followSubject(test, old, spare);
    if (shifted) observations.push(...shifted);
    else unmatched.push(old);
  }
  const dropped = judgeDropped(test, unmatched, [...spare.left]);
  if (observations.length > MOST_PER_TEST)
    observations.sort((a, b) => Number(a.severity === 'note') - Number(b.severity === 'note')).splice(MOST_PER_TEST);
  return dropped ? [...observations, dropped] : observations;
}
