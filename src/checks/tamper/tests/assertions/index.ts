import type { Assertion } from '../../../../core/test-body.ts';
import type { ChangeFacts } from '../../change-facts.ts';
import type { Sighting } from '../batches.ts';
import type { TestPair } from '../pairs.ts';
import { findDisarmed } from './disarmed.ts';
import { judgeDropped } from './dropped.ts';
import { EditedTest } from './edited-test.ts';
import { followSubject } from './shifted.ts';

export function compareAssertions(pair: TestPair, facts: ChangeFacts): Sighting[] {
  const test = new EditedTest(pair, facts);
  const sightings = findDisarmed(test);
  const spare = new Set(test.gained);
  const unmatched: Assertion[] = [];
  for (const old of test.lost) {
    const shifted = followSubject(test, old, spare);
    if (shifted) sightings.push(...shifted);
    else unmatched.push(old);
  }
  const dropped = judgeDropped(test, unmatched, [...spare]);
  return dropped ? [...sightings, dropped] : sightings;
}
