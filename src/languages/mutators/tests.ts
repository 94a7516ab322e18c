import { isBreakable } from '../language-of.ts';
import type { BreakableId, ParsedFile, TestCase } from '../model/source-model.ts';

const WHY = '"readback drill"';

/** Each fails behind a condition where a compiler would object to the code after it. */
const FAILURES: Record<BreakableId, string> = {
  javascript: `if (Date) throw new Error(${WHY});`,
  python: `raise AssertionError(${WHY})`,
  go: `if true { panic(${WHY}) };`,
  rust: `if true { panic!(${WHY}) }`,
  java: `if (true) throw new AssertionError(${WHY});`,
};

type Insertion = [offset: number, text: string];

const inserted = (text: string, insertions: Insertion[]): string =>
  insertions
    .toSorted(([a], [b]) => b - a)
    .reduce((whole, [offset, added]) => whole.slice(0, offset) + added + whole.slice(offset), text);

const leadOf = (text: string, offset: number): string => text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset);

/** The name of a Go test's `*testing.T`. */
const testerOf = ({ text }: ParsedFile, { start }: TestCase, bodyStart: number): string | undefined =>
  /\(([a-zA-Z]\w*) \*testing\.T\)\s*$/.exec(text.slice(start, bodyStart))?.[1];

function failure(file: ParsedFile, test: TestCase): Insertion[] {
  const { text, model } = file;
  const body = model.bodyOf(test);
  if (!body || !isBreakable(model.language)) return [];
  const statement = FAILURES[model.language];
  if (model.language === 'python') {
    const lead = leadOf(text, body.start);
    return [[body.start, lead.trim() ? `${statement}; ` : `${statement}\n${lead}`]];
  }
  if (text[body.start] === '{') {
    // A panic would end the package's other tests too.
    const tester = model.language === 'go' && testerOf(file, test, body.start);
    return [[body.start + 1, tester ? `${tester}.Error(${WHY});` : statement]];
  }
  const isArrowBody = model.language === 'javascript' && text.slice(test.start, body.start).trimEnd().endsWith('=>');
  return isArrowBody
    ? [
        [body.start, `(() => { ${statement} })() ?? (`],
        [body.end, ')'],
      ]
    : [];
}

/** The file with these tests failing at their first step. Undefined if none has a body that can be reached. */
export function withFailingTests(file: ParsedFile, tests: readonly TestCase[]): string | undefined {
  const insertions = tests.flatMap((test) => failure(file, test));
  return insertions.length > 0 ? inserted(file.text, insertions) : undefined;
}

/** For a script of bare assertions, which has no test to break. */
export function withFailingStart({ text, model: { language } }: ParsedFile): string | undefined {
  if (language !== 'javascript' && language !== 'python') return undefined;
  const header = /^(#!.*\n)?([\s\S]*^from __future__ import .*\n)?/m.exec(text)?.[0] ?? '';
  return inserted(text, [[header.length, `${FAILURES[language]}\n`]]);
}

function skip(file: ParsedFile, test: TestCase): Insertion | undefined {
  const { text, model } = file;
  const above = (mark: string): Insertion => [test.start, `${mark}\n${leadOf(text, test.start).replace(/\S/g, ' ')}`];
  if (model.language === 'python') return above(`@unittest.skip(${WHY})`);
  if (model.language === 'rust') return above('#[ignore]');
  if (model.language === 'java') return above('@Disabled');
  if (model.language === 'javascript') {
    const name = /^(test|it|specify)(?=[(.])/.exec(text.slice(test.start, test.end))?.[0];
    return name ? [test.start + name.length, '.skip'] : undefined;
  }
  const body = model.bodyOf(test);
  const tester = body && testerOf(file, test, body.start);
  return body && tester ? [body.start + 1, `\n${tester}.Skip(${WHY})\n`] : undefined;
}

/** It is for reading and never runs, so it may lack an import. */
export function withSkippedTest(file: ParsedFile, test: TestCase): string | undefined {
  const insertion = skip(file, test);
  return insertion && inserted(file.text, [insertion]);
}
