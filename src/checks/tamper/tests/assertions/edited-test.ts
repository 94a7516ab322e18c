import { without } from '../../../../core/collections.ts';
import type { Severity } from '../../../../core/finding.ts';
import { once } from '../../../../core/once.ts';
import { isLog } from '../../../../languages/model/code.ts';
import type { Span } from '../../../../languages/model/source-model.ts';
import { tokensOf } from '../../../../languages/model/source-text.ts';
import { type Assertion, keyOf } from '../../../../languages/model/test-body.ts';
import type { ChangeFacts } from '../../change-facts.ts';
import { commentsIn, type Line, placeIn } from '../../code-edit.ts';
import type { Observation } from '../batches.ts';
import { type TestPair, titleOf, type WrittenTest } from '../pairs.ts';

export const squeezed = (text: string): string => tokensOf(text).join('');

/** The literals outside a test's assertions and logs, other than its expected values. */
function setupOf({ testCase, body }: WrittenTest): string[] {
  const { assertions, calls } = body();
  const expected = new Set(assertions.flatMap(({ claim }) => ('value' in claim ? tokensOf(claim.value) : [])));
  const checking = new Set([...assertions, ...calls.filter(isLog)].map(({ text }) => text));
  const rest = without(testCase.tokens, tokensOf([...checking].join('\n')), String);
  return rest.filter((token) => /^(["\d]|true$|false$)/i.test(token) && !expected.has(token));
}

/** What one edited test asserted, beside what it asserts now. */
export class EditedTest {
  readonly pair: TestPair;
  readonly facts: ChangeFacts;
  /** Without those that could never fail. */
  readonly old: Assertion[];
  readonly current: Assertion[];
  readonly lost: Assertion[];
  readonly gained: Assertion[];
  readonly newComments: string;
  readonly #commentedCode = once(() => squeezed(this.newComments.replace(/^\s*(\/\/+|#|\/?\*+)/gm, '')));
  readonly keepsItsSetup = once(() => {
    const [before, after] = [setupOf(this.pair.was), setupOf(this.pair.now)];
    return before.length === after.length && without(before, after, String).length === 0;
  });

  constructor(pair: TestPair, facts: ChangeFacts) {
    const { was, now } = pair;
    this.pair = pair;
    this.facts = facts;
    this.old = was.body().assertions.filter(({ claim }) => claim.is !== 'always');
    this.current = now.body().assertions;
    this.lost = without(this.old, this.current, keyOf);
    this.gained = without(this.current, was.body().assertions, keyOf);
    this.newComments = without(commentsIn(now.file, now.testCase), commentsIn(was.file, was.testCase), String).join(
      '\n',
    );
  }

  survivesAsComment({ text }: Assertion): boolean {
    return this.newComments !== '' && this.#commentedCode().includes(squeezed(text));
  }

  weakened(severity: Severity, says: Observation['says'], old: Assertion, place?: Span): Observation {
    const { was, now } = this.pair;
    const edit = this.facts.editOf(now.file);
    // An assertion that reads as it did changed through a variable, so the quote starts at the test's first edit.
    const isIndirect = place !== undefined && 'text' in place && place.text === old.text && edit?.before === was.file;
    const from = (span: Span, { testCase }: WrittenTest, lines: Line[] = []): Span => {
      const first = isIndirect ? lines.find(({ start }) => start >= testCase.start && start < span.start) : undefined;
      return first ? { ...span, line: first.number } : span;
    };
    return {
      rule: 'tamper/assertion-weakened',
      severity,
      says,
      test: was,
      before: placeIn(was.file, from(old, was, edit?.removed)),
      after: placeIn(now.file, from(place ?? now.testCase, now, edit?.added)),
      subject: [titleOf(now), keyOf(old), now.testCase.tokens],
    };
  }

  rewritten(severity: Severity, says: Observation['says'], old: Assertion, place: Span): Observation {
    return { ...this.weakened(severity, says, old, place), rule: 'tamper/expectation-rewritten' };
  }
}
