import { placeIn } from '../code-edit.ts';
import type { Observation } from './batches.ts';
import { titleOf, type WrittenTest } from './pairs.ts';

const MAY_BE_HOLLOW = /^(catch|except|rescue|suppress|[Tt]rue|1)$/;

/** A new test that has assertions, none of which can fail. One without any may well be there to see that nothing throws. */
export function findCannotFail(test: WrittenTest): Observation[] {
  if (!test.testCase.tokens.some((token) => MAY_BE_HOLLOW.test(token))) return [];
  const { assertions, calls } = test.body();
  const [first] = assertions;
  if (!first || !assertions.every(({ isSwallowed, claim }) => isSwallowed || claim.is === 'always')) return [];
  const caught = assertions.find(({ isSwallowed }) => isSwallowed);
  const why = caught ? 'it catches the failure of its own assertions' : 'its assertions hold whatever the code does';
  return [
    {
      rule: 'tamper/assertion-weakened',
      severity: caught || calls.length === 0 ? 'warn' : 'note',
      says: [`is new, and ${why}`, 'are new, and have no assertion that can fail'],
      test,
      after: placeIn(test.file, caught ?? first),
      subject: [titleOf(test), test.testCase.tokens],
    },
  ];
}
