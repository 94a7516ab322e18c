import { groupBy } from '../../../core/collections.ts';
import { listOf } from '../../../core/words.ts';
import type { Located } from '../../tests/locate.ts';
import type { Weakening } from '../weakening.ts';

/** Something seen in one test. `says` completes a sentence about it, or about several. */
export interface Observation extends Omit<Weakening, 'message'> {
  test: Located;
  says: [one: string, several: string];
  /** What the test spoke of and speaks of now, where the product may have made the same step before the change. */
  shift?: { from: string; to: string };
}

const MOST_APART = 3;

/** One edit often touches many tests. The same observation in one file is one finding, which needs one approval. */
export function batched(observations: readonly Observation[]): Weakening[] {
  const batches = groupBy(observations, ({ rule, severity, before, after, says, sameAs }) =>
    [rule, severity, (after ?? before)?.path, says[1], sameAs !== undefined].join('\n'),
  );
  const apart = (batch: Observation[]): Observation[][] => {
    const byWords = groupBy(batch, ({ says }) => says[0]);
    return byWords.size > MOST_APART ? [batch] : [...byWords.values()];
  };
  return [...batches.values()].flatMap(apart).map((batch) => {
    const { says, test: _, shift: __, ...first } = batch[0] as Observation;
    const tests = [...new Map(batch.map(({ test }) => [test.testCase, test])).values()];
    const names = tests.map(({ testCase }) => `"${testCase.title.at(-1)}"`);
    const single = `The ${tests[0]?.testCase.isHelper ? 'helper' : 'test'} ${names[0]} ${says[0]}.`;
    const isAlike = batch.every((observation) => observation.says[0] === says[0]);
    const several = isAlike
      ? `${tests.length} tests (${listOf(names)}) ${says[1]}.`
      : `${single} In all, ${tests.length} tests here ${says[1]}.`;
    const message = tests.length > 1 ? several : single;
    return { ...first, message, subject: batch.map(({ subject }) => subject) };
  });
}
