import { without } from '../../../../core/collections.ts';
import { patternFinder } from '../../../../core/globs.ts';
import { inCode } from '../../../../core/words.ts';
import { type Assertion, type Claim, keyOf } from '../../../../languages/model/test-body.ts';
import type { Observation } from '../batches.ts';
import type { EditedTest } from './edited-test.ts';
import type { Spare } from './spare.ts';
import { changeOf, expectedBy, type Range, rangesOf, rankOf, type StrengthChange } from './strength.ts';

const TIMING = /elapsed|duration|latency|time|\bms\b|[a-z]Ms\b|_ms\b|millis|seconds|Since\(|\.now\(/i;
const CONCEDES = /\b(bug|known issue|broken|current(ly)? (behaviou?r|returns)|for now|temporar(y|ily)|workaround)\b/i;
const ANY_FOR_ALL: Record<string, string> = {
  'all(': 'any(',
  'every(': 'some(',
  'allMatch(': 'anyMatch(',
  'All(': 'Any(',
};
/** From the most innocent reading. */
const READINGS: readonly StrengthChange['is'][] = ['same', 'rewritten', 'inverted', 'looser'];

function expectedText(claim: Claim): string {
  return claim.is === 'range' ? `${claim.low ?? ''} ${claim.high ?? ''}` : (expectedBy(claim) ?? '');
}

const expectedWords = (claim: Claim): string[] => expectedText(claim).match(/[\p{L}\p{N}_]+/gu) ?? [];

/** The words or numbers that changed in the expectation changed in the product too. */
function followsProduct({ facts }: EditedTest, old: Assertion, now: Assertion): boolean {
  const [from, to] = [expectedWords(old.claim), expectedWords(now.claim)];
  return [...without(from, to, String), ...without(to, from, String)].some(
    (word) =>
      word.length > 1 &&
      (facts.productWordsChanged().has(word) || (/^\d/.test(word) && facts.productAdded().includes(word))),
  );
}

/** The set-up that tests share made the same step. A constant that only holds the expected value is no set-up. */
function followsFixture({ facts }: EditedTest, old: Assertion, now: Assertion): boolean {
  const [from, to] = [expectedWords(old.claim), expectedWords(now.claim)];
  const { added, removed } = facts.fixtureWords();
  const [gone, come] = [without(from, to, String), without(to, from, String)];
  const isPart = gone.length < from.length || old.text !== now.text;
  return isPart && gone.some((word) => word.length > 1 && removed.has(word)) && come.some((word) => added.has(word));
}

/** With another input, or the same edit in the product, another answer is no news. */
function isExplained(test: EditedTest, old: Assertion, now: Assertion): boolean {
  return (
    old.meaning !== now.meaning ||
    !test.keepsItsSetup() ||
    followsProduct(test, old, now) ||
    followsFixture(test, old, now)
  );
}

function isNear([was, now]: [Range, Range]): boolean {
  return (now.high ?? 0) < 2 * (was.high ?? 1) && 2 * (now.low ?? 1) > (was.low ?? 0);
}

function judgeLooser(test: EditedTest, old: Assertion, now: Assertion, how: string): Observation {
  const ranges = rangesOf(old.claim, now.claim);
  const isStillSharp = ranges !== undefined || now.claim.is === 'matches';
  const isRoutine =
    (ranges && TIMING.test(old.meaning + old.subject) && (test.facts.productChanged || isNear(ranges))) ||
    (isStillSharp && test.facts.productChanged && isExplained(test, old, now));
  return test.weakened(
    isRoutine ? 'note' : 'warn',
    [`asserts less of ${inCode(old.subject)}: ${how}`, 'assert less than they did'],
    old,
    now,
  );
}

function judgeRewritten(test: EditedTest, old: Assertion, now: Assertion, what: string): Observation[] {
  const [said, says] = [old, now].map(({ claim }) =>
    JSON.stringify(claim)
      .replace(/\\+[nrt]|\s/g, '')
      .toLowerCase(),
  );
  const isConceded = test.survivesAsComment(old) || CONCEDES.test(test.newComments);
  if (said === says || (!isConceded && isExplained(test, old, now))) return [];
  const isLiteral = !('value' in now.claim) || !/^[A-Za-z_]/.test(now.claim.value);
  const isAlone = !test.facts.productChanged && isLiteral;
  const isPermitted = patternFinder(test.facts.evidence.contract?.mayChangeTests ?? [])(test.pair.now.file.path);
  const why = isAlone ? ', though only tests changed' : '';
  const words: Observation['says'] = [
    `now expects ${what} of ${inCode(old.subject)}${why}`,
    `now expect other results${why}`,
  ];
  const seen = test.rewritten((isConceded || isAlone) && !isPermitted ? 'warn' : 'note', words, old, now);
  // Where a truth flipped, the values that are newly expected say what the product became.
  const to =
    expectedText(now.claim) ||
    test.gained
      .slice(0, 10)
      .map(({ claim }) => expectedText(claim))
      .join(' ');
  const shift = { from: expectedText(old.claim), to };
  return [isConceded ? seen : { ...seen, shift }];
}

function heirOf(old: Assertion, spare: Spare): { now: Assertion; change: StrengthChange } | undefined {
  const [all] = /\b(all|every|allMatch|All)\(/.exec(old.subject) ?? [];
  const any = all && ANY_FOR_ALL[all];
  const relaxed = any && (spare.about(old.subject.replace(all, any))[0] ?? spare.firstWith(any, all));
  if (relaxed) return { now: relaxed, change: { is: 'looser', how: 'one item is enough, where all had to pass' } };
  if (old.claim.is === 'helper') return undefined;
  const closeness = (now: Assertion): number =>
    2 * Number(now.meaning === old.meaning) + Number(now.subject === old.subject);
  const near = spare.about(old.subject, old.meaning);
  const closest = near.reduce((most, now) => Math.max(most, closeness(now)), 1);
  const heirs = near.flatMap((now) => {
    const change = closeness(now) === closest ? changeOf(old, now) : undefined;
    return change ? { now, change } : [];
  });
  return READINGS.flatMap((is) => heirs.filter(({ change }) => change.is === is))[0];
}

/** Judges what is now asserted of the same subject, and takes that out of `spare`. Undefined when nothing is. */
export function followSubject(test: EditedTest, old: Assertion, spare: Spare): Observation[] | undefined {
  const heir = heirOf(old, spare);
  if (!heir) return undefined;
  const { now, change } = heir;
  spare.take(now);
  const isSame = (other: Assertion): boolean => keyOf(other) !== keyOf(old) && changeOf(old, other)?.is === 'same';
  const covers = (other: Assertion): boolean => other !== now && rankOf(other) >= rankOf(old);
  if (
    change.is === 'same' ||
    spare.aboutPartsOf(old.subject).some(covers) ||
    spare.allMeaning(old.meaning).filter(isSame).some(covers)
  )
    return [];
  if (change.is === 'looser') return [judgeLooser(test, old, now, change.how)];
  return judgeRewritten(test, old, now, change.is === 'inverted' ? 'the opposite' : 'another value');
}
