import type { Assertion } from '../../../../languages/model/test-body.ts';
import type { ChangeFacts } from '../../change-facts.ts';
import type { Observation } from '../batches.ts';
import type { TestPair } from '../pairs.ts';
import { followSubject } from './changed.ts';
import { findDisarmed } from './disarmed.ts';
import { judgeDropped } from './dropped.ts';
import { EditedTest } from './edited-test.ts';
import { Spare } from './spare.ts';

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
  return dropped ? [...observations, dropped] : observations;
}
