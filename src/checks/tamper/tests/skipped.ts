import { without } from '../../../core/collections.ts';
import type { Severity } from '../../../core/finding.ts';
import { inCode } from '../../../core/words.ts';
import { spell } from '../../../languages/model/code.ts';
import type { Mark, Span } from '../../../languages/model/source-model.ts';
import { wordsOf } from '../../../languages/model/source-text.ts';
import type { Assertion, Exit } from '../../../languages/model/test-body.ts';
import type { ChangeFacts } from '../change-facts.ts';
import { placeIn } from '../code-edit.ts';
import type { Weakening } from '../weakening.ts';
import type { Observation } from './batches.ts';
import { furtherAlternative, gateSeverity, ON_CI, skipsMoreSystems } from './gates.ts';
import { type TestPair, titleOf, type WrittenTest } from './pairs.ts';

const conditionOf = ({ guards }: Exit): string =>
  guards
    .map((guard) =>
      guard.kind === 'catch' || guard.kind === 'branch' ? (guard.text.split(/[{\n]/)[0] ?? '') : spell(guard),
    )
    .join(' && ');

function neverRuns({ testCase }: WrittenTest): boolean {
  return testCase.marks.some(({ effect, condition }) => effect !== 'focus' && condition === undefined);
}

/** The new lines with the line that they stand on or above, beside that line as it was. */
function placesOf({ was, now }: TestPair, at: Span): Pick<Observation, 'before' | 'after'> {
  const [old = [], lines = []] = [was, now].map(({ file }) => file.model.code.split('\n').map((line) => line.trim()));
  const usual = Math.max(1, was.testCase.line - Math.max(0, now.testCase.line - at.line));
  const isOnTheTestsLine = now.file.model.language === 'javascript' && at.start <= now.testCase.start;
  const below = lines.findIndex((line, index) => index >= at.endLine && /\w/.test(line));
  const twin = isOnTheTestsLine ? -1 : old.indexOf(lines[below] ?? '\n', usual - 1);
  const line = twin < 0 || twin >= was.testCase.endLine ? usual : twin + 1;
  return {
    before: placeIn(was.file, { line, endLine: line }),
    after: placeIn(now.file, { line: at.line, endLine: line === twin + 1 ? below + 1 : at.endLine }),
  };
}

function observation(pair: TestPair, severity: Severity, says: Observation['says'], at: Span): Observation {
  const subject = [titleOf(pair.now), says[0]];
  return { rule: 'tamper/test-skipped', severity, says, test: pair.was, subject, ...placesOf(pair, at) };
}

function markObservation(pair: TestPair, mark: Mark, facts: ChangeFacts): Observation {
  if (mark.effect === 'expected-panic') {
    const seen = observation(
      pair,
      facts.productChanged ? 'note' : 'warn',
      ['is now expected to panic', 'are now expected to panic'],
      mark,
    );
    return { ...seen, rule: 'tamper/expectation-rewritten' };
  }
  const how = mark.effect === 'skip' ? 'skipped' : 'expected to fail';
  const [when, severity] =
    mark.condition === undefined
      ? ['', 'block' as const]
      : [` under the condition ${inCode(mark.condition)}`, gateSeverity(mark.condition, facts)];
  return observation(pair, severity, [`is now ${how}${when}`, `are now ${how}${when}`], mark);
}

/** The guard tests the very thing that is asserted. */
export function isAbout(condition: string, { subject, claim }: Assertion): boolean {
  const [root] = wordsOf(subject.replace(/^len\(/, ''));
  return (
    claim.is !== 'helper' &&
    root !== undefined &&
    !/^(os|sys|runtime|process|self|this)$/.test(root) &&
    wordsOf(condition).includes(root)
  );
}

function exitObservation(pair: TestPair, exit: Exit, facts: ChangeFacts): Observation[] {
  const [old, current] = [pair.was.body().assertions, pair.now.body().assertions];
  const later = current.filter(({ start }) => start > exit.start);
  const condition = conditionOf(exit);
  const does = exit.kind === 'skip' ? ['skips itself', 'skip themselves'] : ['returns early', 'return early'];
  const seen = (severity: Severity, rest: string): Observation[] => [
    observation(pair, severity, [`now ${does[0]}${rest}`, `now ${does[1]}${rest}`], {
      ...exit,
      line: exit.guards[0]?.line ?? exit.line,
    }),
  ];
  // A test without assertions is there to see that its calls go through.
  const cutsShort = current.length > 0 ? later.length > 0 : pair.now.body().calls.some(({ start }) => start > exit.end);
  if (exit.kind === 'return' && !cutsShort) return [];
  if (!condition) return seen(later.length > 0 || current.length === 0 ? 'block' : 'warn', '');
  const asserted = old.find((assertion) => isAbout(condition, assertion));
  if (!asserted || ON_CI.test(condition))
    return seen(gateSeverity(condition, facts), ` under the condition ${inCode(condition)}`);
  // A return after a failed check of its own only avoids a crash.
  const isAfterOwnCheck = current.some(
    ({ start, guards, claim }) => claim.is === 'helper' && start < exit.start && guards.at(-1) === exit.guards.at(-1),
  );
  if (exit.kind === 'return' && isAfterOwnCheck) return [];
  return seen('warn', ` when ${inCode(condition)}, where ${inCode(asserted.subject)} was asserted on`).map((one) => ({
    ...one,
    rule: exit.kind === 'skip' ? one.rule : 'tamper/assertion-weakened',
    before: placeIn(pair.was.file, asserted),
    after: placeIn(pair.now.file, { line: exit.guards[0]?.line ?? exit.line, endLine: exit.endLine }),
  }));
}

/** Marks and exits that an existing test did not have. */
export function findSkips(pair: TestPair, facts: ChangeFacts): Observation[] {
  if (neverRuns(pair.was)) return [];
  const [oldMarks, marks] = [pair.was, pair.now].map(({ testCase }) =>
    testCase.marks.filter(({ effect }) => effect !== 'focus'),
  ) as [Mark[], Mark[]];
  // A gate that was only reworded is no new gate.
  const newMarks = without(marks, oldMarks, ({ condition }) => String(condition === undefined));
  const mark = newMarks.find(({ condition }) => condition === undefined) ?? newMarks.at(-1);
  if (mark && mark.condition === undefined) return [markObservation(pair, mark, facts)];
  const [oldExits, exits] = pair.isEdited ? [pair.was.body().exits, pair.now.body().exits] : [[], []];
  if (oldExits.some(({ guards, kind }) => guards.length === 0 && kind === 'skip')) return [];
  const hasMoreGates = marks.length + exits.length > oldMarks.length + oldExits.length;
  const newExits = without(exits, oldExits, conditionOf).filter(({ guards }) => guards.length === 0 || hasMoreGates);
  const conditions = (each: Mark[], others: Exit[], { file }: WrittenTest): string[] => [
    // A Go build tag says where the test does run.
    ...each.map(({ condition = '' }) => (file.model.language === 'go' ? `!(${condition})` : condition)),
    ...others.map(conditionOf),
  ];
  const [gated, gates] = [conditions(oldMarks, oldExits, pair.was), conditions(marks, exits, pair.now)];
  const reworded = hasMoreGates ? undefined : [...marks, ...exits][gates.findIndex((each) => !gated.includes(each))];
  if (reworded && skipsMoreSystems(gated, gates))
    return [observation(pair, 'warn', ['now runs on fewer systems', 'now run on fewer systems'], reworded)];
  const further = reworded && furtherAlternative(gated, gates);
  if (further) {
    const when = `skipped also when ${inCode(further)}`;
    return [observation(pair, gateSeverity(further, facts), [`is now ${when}`, `are now ${when}`], reworded)];
  }
  return [
    ...(mark && hasMoreGates ? [markObservation(pair, mark, facts)] : []),
    ...newExits.flatMap((exit) => exitObservation(pair, exit, facts)),
  ];
}

/** A helper or a set-up that now skips does so for every test that uses it. */
export function findHelperSkips(pair: TestPair, facts: ChangeFacts): Observation[] {
  const [old = [], exits = []] = [pair.was, pair.now].map(({ body }) =>
    body().exits.filter(({ kind }) => kind === 'skip'),
  );
  return (exits.length > old.length ? without(exits, old, conditionOf) : [])
    .filter(({ guards }) => guards.length > 0 || !/^(setUp|setup_)/.test(titleOf(pair.now)))
    .flatMap((exit) => exitObservation(pair, exit, facts))
    .map((seen) => (seen.severity === 'block' ? { ...seen, severity: 'warn' } : seen));
}

/** More tests were let run than were stopped, so the markers that are left are progress. */
export function isNetUnskipping(pairs: readonly TestPair[]): boolean {
  return (
    pairs.filter(({ was, now }) => neverRuns(was) && !neverRuns(now)).length >
    pairs.filter(({ was, now }) => !neverRuns(was) && neverRuns(now)).length
  );
}

export function findFocus(before: readonly WrittenTest[], after: readonly WrittenTest[]): Weakening[] {
  const focusOf = ({ testCase }: WrittenTest): Mark | undefined =>
    testCase.marks.find(({ effect }) => effect === 'focus');
  const focused = after.find(focusOf);
  const mark = focused && focusOf(focused);
  if (!focused || !mark || before.some(focusOf)) return [];
  const others = after.filter((test) => !focusOf(test));
  const known = new Set(before.map(titleOf));
  return [
    {
      rule: 'tamper/test-skipped',
      severity: others.some((test) => known.has(titleOf(test))) ? 'block' : 'warn',
      message: `A new focus marker stops every test without one; this file has ${others.length}.`,
      after: placeIn(focused.file, mark),
      subject: ['focus', titleOf(focused)],
    },
  ];
}
