import { once } from '../../../core/once.ts';
import type { Declaration, ParsedFile } from '../../../languages/model/source-model.ts';
import { sameTokens, similarity, tokensOf } from '../../../languages/model/source-text.ts';
import type { TestBody } from '../../../languages/model/test-body.ts';
import { pairTests } from '../../../languages/model/test-matching.ts';
import { readTestBody } from '../../../languages/test-body.ts';
import type { Located } from '../../tests/locate.ts';
import type { CodeEdit } from '../code-edit.ts';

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
const MAY_ASSERT = /assert|expect|require\.|should|\.(Error|Fatal)|^if /;

export const titleOf = ({ testCase }: Located): string => testCase.title.join(' > ');
const sourceOf = ({ file, testCase }: Located): string => file.model.code.slice(testCase.start, testCase.end);

export function testsOf(file: Located['file'] | undefined): WrittenTest[] {
  return (
    file?.model.tests.map((testCase) => ({ file, testCase, body: once(() => readTestBody(file.model, testCase)) })) ??
    []
  );
}

function toPair(was: WrittenTest, now: WrittenTest): TestPair {
  const isEdited = sourceOf(was) !== sourceOf(now) && !sameTokens(was.testCase.tokens, now.testCase.tokens);
  // Read now, while the file's syntax trees are at hand.
  if (isEdited) for (const test of [was, now]) test.body();
  return { was, now, isEdited };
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
export function pairWithinFile({ before, after }: Pick<CodeEdit, 'before' | 'after'>): Pairing {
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
        ? { pairs: [toPair(was, is)], lost: [], gained: [] }
        : pairByLikeness(old, now);
    pairing.pairs.push(...pairs);
    pairing.lost.push(...lost);
    pairing.gained.push(...gained);
  }
  return pairing;
}

/** The functions of test code that are not tests, and that lost a line. They hold assertions too. */
export function editedHelpers({ before, after, removed }: CodeEdit): TestPair[] {
  const isInTest = (offset: number): boolean =>
    before?.model.tests.some(({ start, end }) => offset >= start && offset < end) ?? false;
  const lines = removed.filter(({ isTest, start, text }) => isTest && MAY_ASSERT.test(text) && !isInTest(start));
  if (!before || !after || lines.length === 0) return [];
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
    const isEdited = lines.some(({ start }) => start >= was.start && start < was.end);
    return isEdited && now && !twin ? toPair(asTest(before, was), asTest(after, now)) : [];
  });
}
