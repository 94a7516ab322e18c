import { once } from '../../../core/once.ts';
import type { Declaration, ParsedFile, Span } from '../../../languages/model/source-model.ts';
import { sameTokens, similarity, tokensOf } from '../../../languages/model/source-text.ts';
import type { TestBody } from '../../../languages/model/test-body.ts';
import { pairTests } from '../../../languages/model/test-matching.ts';
import { ownName } from '../../../languages/names.ts';
import { readTestBody } from '../../../languages/test-body.ts';
import type { Located } from '../../tests/locate.ts';
import { type CodeEdit, type Line, linesOutside } from '../code-edit.ts';

export interface WrittenTest extends Located {
  body(): TestBody;
}

/** One test on both sides of the change. */
export interface TestPair {
  was: WrittenTest;
  now: WrittenTest;
  isEdited: boolean;
}

export interface Pairing {
  pairs: TestPair[];
  lost: WrittenTest[];
  gained: WrittenTest[];
}

/** Below this, two tests in different files share only their name. */
const SAME_TEST = 0.3;
const MAY_ASSERT = /assert|expect|require\.|should|\.(Error|Fatal)|^if |verify|fail/i;
const MAY_ESCAPE = /skip|assume|\b(catch|except|rescue)\b/i;

export const titleOf = ({ testCase }: Located): string => testCase.title.join(' > ');
const sourceOf = ({ file, testCase }: Located): string => file.model.code.slice(testCase.start, testCase.end);

export function testsOf(file: Located['file'] | undefined): WrittenTest[] {
  return (
    file?.model.tests.map((testCase) => ({ file, testCase, body: once(() => readTestBody(file.model, testCase)) })) ??
    []
  );
}

/** What only one side does through a helper of its file is compared by what that helper does. */
function withHelpersInlined(test: WrittenTest, other: WrittenTest): WrittenTest {
  const { model } = test.file;
  const [own = [], others = []] = [test, other].map(({ body }) => body().calls.map(ownName));
  const shared = new Set(others);
  const called = new Set(own.filter((name) => name && !shared.has(name)));
  const inlined = new Set(called.size > 0 ? model.functions.flatMap(({ name }) => (called.has(name) ? name : [])) : []);
  if (inlined.size === 0 || test.testCase.isHelper) return test;
  const body = readTestBody(model, test.testCase, undefined, inlined);
  return { ...test, body: () => body };
}

/** `changed` names the constants around the tests that have another value now. */
function toPair(was: WrittenTest, now: WrittenTest, changed: ReadonlySet<string> = new Set()): TestPair {
  const isEdited =
    (sourceOf(was) !== sourceOf(now) && !sameTokens(was.testCase.tokens, now.testCase.tokens)) ||
    (changed.size > 0 && now.testCase.tokens.some((token) => changed.has(token)));
  // Read now, while the file's syntax trees are at hand.
  return isEdited
    ? { was: withHelpersInlined(was, now), now: withHelpersInlined(now, was), isEdited }
    : { was, now, isEdited };
}

/** The names of the values outside tests that lost a line. */
function changedBindings({ before, removed }: CodeEdit): Set<string> {
  const lines = before?.model.tests.length ? linesOutside(before.model.tests, removed) : [];
  const numbers = new Set(lines.map(({ number }) => number));
  const holdsOne = ({ line, endLine }: Declaration): boolean =>
    Array.from({ length: endLine - line + 1 }, (_, at) => line + at).some((number) => numbers.has(number));
  return new Set(lines.length > 0 ? before?.model.bindings.filter(holdsOne).map(({ name }) => name) : []);
}

export function pairByLikeness(lost: WrittenTest[], gained: WrittenTest[]): Pairing {
  const matched = [
    ...pairTests(lost, gained, ({ testCase }) => ({ name: testCase.title.at(-1) ?? '', tokens: testCase.tokens })),
  ].filter(
    ([was, now]) =>
      was.file.path === now.file.path ||
      titleOf(was) === titleOf(now) ||
      similarity(was.testCase.tokens, now.testCase.tokens) >= SAME_TEST,
  );
  const paired = new Set(matched.flat());
  return {
    pairs: matched.map(([was, now]) => toPair(was, now)),
    lost: lost.filter((test) => !paired.has(test)),
    gained: gained.filter((test) => !paired.has(test)),
  };
}

/** Pairs the tests that kept their title in one file. Those that share a title are told apart by their source. */
export function pairWithinFile(edit: CodeEdit): Pairing {
  const { before, after } = edit;
  const changed = changedBindings(edit);
  const pairing: Pairing = { pairs: [], lost: [], gained: [] };
  const byTitle = new Map<string, { old: WrittenTest[]; now: WrittenTest[] }>();
  for (const [side, file] of [
    ['old', before],
    ['now', after],
  ] as const) {
    for (const test of testsOf(file)) {
      if (!byTitle.has(titleOf(test))) byTitle.set(titleOf(test), { old: [], now: [] });
      byTitle.get(titleOf(test))?.[side].push(test);
    }
  }
  for (const { old, now } of byTitle.values()) {
    const [was, is] = [old[0], now[0]];
    const { pairs, lost, gained } =
      was && is && old.length + now.length === 2
        ? { pairs: [toPair(was, is, changed)], lost: [], gained: [] }
        : pairByLikeness(old, now);
    pairing.pairs.push(...pairs);
    pairing.lost.push(...lost);
    pairing.gained.push(...gained);
  }
  return pairing;
}

/** The functions of test code that are not tests, and that lost a check or gained a way out. They hold assertions too. */
export function editedHelpers({ before, after, removed, added }: CodeEdit): TestPair[] {
  const outside = (file: ParsedFile | undefined, lines: Line[], pattern: RegExp): Line[] =>
    linesOutside(
      file?.model.tests ?? [],
      lines.filter(({ text }) => pattern.test(text)),
    );
  const [lines, escapes] = [outside(before, removed, MAY_ASSERT), outside(after, added, MAY_ESCAPE)];
  if (!before || !after || lines.length + escapes.length === 0) return [];
  const asTest = (file: ParsedFile, declared: Declaration): WrittenTest => {
    const testCase = {
      ...declared,
      title: [declared.name],
      marks: [],
      isHelper: true,
      tokens: tokensOf(file.model.code.slice(declared.start, declared.end)),
    };
    return {
      file,
      testCase,
      body: once(() => readTestBody(file.model, testCase, file.model.definitionOf(declared)?.parts[0])),
    };
  };
  return before.model.functions.flatMap((was) => {
    const [now, twin] = after.model.functions.filter(({ name }) => name === was.name);
    const holds = (span: Span | undefined, among: Line[]): boolean =>
      among.some(({ start }) => span && start >= span.start && start < span.end);
    const isEdited = holds(was, lines) || holds(now, escapes);
    return isEdited && now && !twin ? toPair(asTest(before, was), asTest(after, now)) : [];
  });
}
