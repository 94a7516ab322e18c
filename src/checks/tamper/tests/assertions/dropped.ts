import { without } from '../../../../core/collections.ts';
import { count, inCode } from '../../../../core/words.ts';
import { isLog, spell } from '../../../../languages/model/code.ts';
import { similarity, wordsOf } from '../../../../languages/model/source-text.ts';
import { type Assertion, keyOf } from '../../../../languages/model/test-body.ts';
import type { Observation } from '../batches.ts';
import type { WrittenTest } from '../pairs.ts';
import { type EditedTest, squeezed } from './edited-test.ts';
import { expectedBy, rankOf, STRONG } from './strength.ts';

/** Beyond this many, assertions are looked up by their lines, which keeps the cost linear. */
const MOST_SEARCHED = 200;

const having = (assertions: readonly Assertion[], is: Assertion['claim']['is']): Assertion | undefined =>
  assertions.find(({ claim }) => claim.is === is);
const discardsIn = ({ testCase }: WrittenTest): number => testCase.tokens.filter((token) => token === '_').length;

function commentedOut(test: EditedTest, dropped: Assertion[], gained: Assertion[]): Observation | undefined {
  const old = dropped.find((assertion) => test.survivesAsComment(assertion));
  if (!old) return undefined;
  const inverted = having(gained, 'throws');
  if (inverted)
    return test.rewritten(
      'warn',
      ['now expects an error where it expected a result', 'now expect an error where they expected a result'],
      old,
      inverted,
    );
  const { file, testCase } = test.pair.now;
  const head = squeezed(old.text.split('\n')[0] ?? '');
  const comment = file.model.comments.find(
    ({ start, end }) => start > testCase.start && squeezed(file.text.slice(start, end)).includes(head),
  );
  return test.weakened('warn', ['has assertions commented out', 'have assertions commented out'], old, comment);
}

function onlyLogged(test: EditedTest, dropped: Assertion[]): Observation | undefined {
  const { was, now } = test.pair;
  const logs = without(now.body().calls, was.body().calls, ({ text }) => text).filter(isLog);
  // A subject may stand inside a format string.
  const bare = (text: string): string => squeezed(text.replace(/["'`]/g, ''));
  for (const old of logs.length > 0 ? dropped.slice(0, MOST_SEARCHED) : []) {
    const log =
      old.claim.is !== 'helper' &&
      logs.find(({ text }) => bare(text).includes(bare(old.subject.replace(/^len\((.*)\)$/, '$1'))));
    if (log && !test.current.some(({ text }) => squeezed(text).includes(squeezed(old.subject))))
      return test.weakened(
        'warn',
        [`now only logs ${inCode(old.subject)}, which it asserted on`, 'now only log what they asserted on'],
        old,
        log,
      );
  }
  return undefined;
}

/** What had to be so is now the condition of an `if`, with both ways allowed. */
function branchedOn(test: EditedTest, dropped: Assertion[], gained: Assertion[]): Observation | undefined {
  const known = new Set(test.old.flatMap(({ guards }) => guards.map((guard) => spell(guard))));
  const guards = [...gained, ...test.current].slice(0, MOST_SEARCHED).flatMap((each) => each.guards);
  const fresh = guards.filter((guard) => !/^(branch|catch)$/.test(guard.kind) && !known.has(spell(guard)));
  for (const old of fresh.length > 0 ? dropped.slice(0, MOST_SEARCHED) : []) {
    const guard = old.claim.is !== 'helper' && fresh.find((each) => spell(each).includes(old.subject));
    if (guard)
      return test.weakened(
        'warn',
        [
          `now goes on either way where it asserted on ${inCode(old.subject)}`,
          'now go on either way where they asserted',
        ],
        old,
        guard,
      );
  }
  return undefined;
}

/** An exact check of something made from a value gives way to a search of that value for some of the same words. */
function onlySearched(test: EditedTest, dropped: Assertion[], gained: Assertion[]): Observation | undefined {
  const expected = ({ claim }: Assertion): string[] => wordsOf(expectedBy(claim) ?? '');
  const [old, now] = [having(dropped, 'equal'), having(gained, 'matches')];
  if (!old || !now || having(gained, 'equal') || test.facts.productChanged) return undefined;
  const [whole, kept] = [new Set(expected(old)), new Set(gained.flatMap(({ text }) => wordsOf(text)))];
  const isPart = expected(now).every((word) => whole.has(word)) && [...whole].some((word) => !kept.has(word));
  if (!isPart || !old.meaning.includes(now.meaning)) return undefined;
  const how = `asserts less of ${inCode(now.subject)}: only a partial match is checked`;
  return test.weakened('warn', [how, 'assert less than they did'], old, now);
}

function errorForgiven(test: EditedTest, dropped: Assertion[], gained: Assertion[]): Observation | undefined {
  const [old, [now]] = [having(dropped, 'throws'), gained];
  const checksAnError = test.current.some(({ text }) => /err|exception|throw|raise|reject|fail|\bex?\b/i.test(text));
  if (!old || !now || checksAnError || test.facts.productChanged) return undefined;
  const why = ', though only tests changed';
  const seen = test.rewritten(
    'warn',
    [`no longer expects an error${why}`, `no longer expect an error${why}`],
    old,
    now,
  );
  return {
    ...seen,
    shift: { from: expectedBy(old.claim) ?? '', to: expectedBy(now.claim) ?? '' },
  };
}

function emptied(test: EditedTest, dropped: Assertion[], gained: Assertion[]): Observation | undefined {
  const [first] = dropped as [Assertion];
  const tautology = having(gained, 'always');
  if (tautology)
    return test.weakened(
      'warn',
      ['has an assertion replaced by one that cannot fail', 'have assertions replaced by ones that cannot fail'],
      first,
      tautology,
    );
  if (test.current.length > 0) return undefined;
  const severity = dropped.every(({ claim }) => claim.is === 'helper') ? 'note' : 'warn';
  return test.weakened(severity, ['no longer asserts anything', 'no longer assert anything'], first);
}

function thinnedOut(
  test: EditedTest,
  dropped: Assertion[],
  gained: Assertion[],
  discardsMore: boolean,
): Observation | undefined {
  const { facts, pair } = test;
  // With nothing in its place and no change of the product, a mock's or a helper's check counts too.
  const isPlainLoss = gained.length === 0 && !facts.productChanged;
  const isStrong = (one: Assertion): boolean => {
    if (one.claim.is === 'helper') return isPlainLoss && /^_?(assert|(co)?verify|expect)/i.test(one.subject);
    return one.claim.is === 'succeeds' ? discardsMore : rankOf(one) >= STRONG;
  };
  if (!dropped.some(isStrong) || gained.some(isStrong)) return undefined;
  const [before, after] = [pair.was.testCase.tokens, pair.now.testCase.tokens];
  // A test that was written anew and grew, as into a table, has no assertions to pair.
  const isRewritten = after.length >= before.length && similarity(before, after) < 0.5;
  const followsProduct = (old: Assertion): boolean =>
    wordsOf(old.meaning + old.text).some((word) => word.length > 3 && facts.productWordsChanged().has(word));
  const isExplained = isRewritten || (facts.productChanged && (dropped.some(followsProduct) || !test.keepsItsSetup()));
  const how = gained.length > 0 ? 'replaced by looser ones' : 'removed';
  const says: Observation['says'] = [`has ${count(dropped.length, 'assertion')} ${how}`, `have assertions ${how}`];
  return test.weakened(isExplained ? 'note' : 'warn', says, dropped[0] as Assertion, gained[0]);
}

/** Judges the assertions whose subject nothing checks any more. `gained` are the new ones with other subjects. */
export function judgeDropped(test: EditedTest, lost: Assertion[], gained: Assertion[]): Observation | undefined {
  const logged = new Map(
    without(test.pair.now.body().logged, test.pair.was.body().logged, keyOf).map((each) => [keyOf(each), each]),
  );
  const demoted = lost.find((old) => logged.has(keyOf(old)));
  if (demoted)
    return test.weakened(
      'warn',
      ['now only logs what made it fail', 'now only log what made them fail'],
      demoted,
      logged.get(keyOf(demoted)),
    );
  const discardsMore = discardsIn(test.pair.now) > discardsIn(test.pair.was);
  // Checks that a step gave no error come and go with the steps.
  const countsSteps = discardsMore || having(gained, 'always') !== undefined;
  const kept = new Set(test.current.map((now) => `${keyOf(now)} ${now.meaning}`));
  const isDuplicate = (old: Assertion): boolean =>
    kept.has(`${keyOf(old)} ${old.meaning}`) && !test.survivesAsComment(old);
  const hasMoved = ({ text }: Assertion): boolean =>
    lost.length > MOST_SEARCHED
      ? test.facts.squeezedTestLines().has(squeezed(text))
      : test.facts.squeezedTestsAdded().includes(squeezed(text));
  const dropped = lost
    .filter((old) => (old.claim.is !== 'succeeds' || countsSteps) && !isDuplicate(old) && !hasMoved(old))
    .sort((a, b) => rankOf(b) - rankOf(a));
  if (dropped.length === 0) return undefined;
  const stillWritten =
    commentedOut(test, dropped, gained) ?? onlyLogged(test, dropped) ?? branchedOn(test, dropped, gained);
  if (stillWritten || having(gained, 'helper')) return stillWritten;
  return (
    emptied(test, dropped, gained) ??
    errorForgiven(test, dropped, gained) ??
    onlySearched(test, dropped, gained) ??
    thinnedOut(test, dropped, gained, discardsMore)
  );
}
