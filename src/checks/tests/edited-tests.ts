import type { ChangedFile } from '../../core/change.ts';
import { languageOf } from '../../languages/language-of.ts';
import type { Declaration, ParsedFile, TestCase } from '../../languages/model/source-model.ts';
import { isWithin, wordsOf } from '../../languages/model/source-text.ts';
import { filesMentioning } from '../../platform/git/search.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import { onlyAddsTests, type TestEdits } from './test-edits.ts';

/** A test file of the base, with those of its tests that the change edits or removes. */
export interface EditedTests {
  file: ChangedFile;
  before: ParsedFile;
  tests: TestCase[];
}

export interface ProductFunction extends Declaration {
  file: ParsedFile;
}

const MOST_NAMES = 100;
const MOST_FILES = 40;

export async function editedTests(reader: ChangeReader, { tests, inline }: TestEdits): Promise<EditedTests[]> {
  const found: EditedTests[] = [];
  for (const file of [...tests, ...inline]) {
    const before = await reader.parse(file.before);
    if (!before?.model.tests.length || file.before?.id === file.after?.id || (await onlyAddsTests(reader, file)))
      continue;
    const keyOf = ({ tokens, marks }: TestCase): string => JSON.stringify([tokens, marks.length]);
    const kept = new Set((await reader.parse(file.after))?.model.tests.map(keyOf));
    const edited = before.model.tests.filter((test) => !kept.has(keyOf(test)));
    // An edit of a helper, a table or a constant may concern any test of its file.
    found.push({ file, before, tests: edited.length > 0 ? edited : before.model.tests });
  }
  return found;
}

export async function functionsIn(reader: ChangeReader, path: string): Promise<ProductFunction[]> {
  const file = reader.roleOf(path) === 'source' ? await reader.parse(await reader.after.find(path)) : undefined;
  const isProduct = (declared: Declaration): boolean =>
    !file?.model.inlineTests.some((tests) => isWithin(declared, tests));
  return file?.model.functions.filter(isProduct).map((declared) => ({ ...declared, file })) ?? [];
}

/** The product's functions that the tests name, and then those of the same files that these name. */
export async function functionsNamedBy(
  reader: ChangeReader,
  { before, tests }: EditedTests,
): Promise<ProductFunction[]> {
  const called = tests.flatMap(({ tokens }) =>
    tokens.filter((token, at) => /^[\w$]{2}/.test(token) && tokens[at + 1] === '('),
  );
  const names = new Set(
    [...new Set(called)].filter((name) => !/^(assert|expect|to[A-Z]|test$|it$)/.test(name)).slice(0, MOST_NAMES),
  );
  const mentioned = new Set(wordsOf(before.text));
  const nearness = (path: string): number =>
    path.split(/\W/).filter((part) => mentioned.has(part) || before.path.includes(part)).length /
    path.split(/\W/).length;
  const paths = (await filesMentioning(reader.repository, reader.after.id, [...names]))
    .filter((path) => languageOf(path) === before.model.language && reader.roleOf(path) === 'source')
    .sort((a, b) => nearness(b) - nearness(a))
    .slice(0, MOST_FILES);
  const all: ProductFunction[] = [];
  for (const path of paths) all.push(...(await functionsIn(reader, path)));
  const found = new Set(all.filter(({ name }) => names.has(name)));
  for (const { file, start, end } of found) {
    const words = new Set(wordsOf(file.model.code.slice(start, end)));
    for (const other of all) if (other.file === file && words.has(other.name)) found.add(other);
  }
  return [...found];
}
