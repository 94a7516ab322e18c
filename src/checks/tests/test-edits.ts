import { posix } from 'node:path';
import { type ChangedFile, pathsOf } from '../../core/change.ts';
import { escapeRegExp } from '../../core/regexp.ts';
import { languageOf } from '../../languages/language-of.ts';
import type { ParsedFile } from '../../languages/model/source-model.ts';
import { blankSpans, sameTokens, tokensOf } from '../../languages/model/source-text.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import { roleOf } from '../../tools/file-roles.ts';
import { TEST_TOOLS } from '../../tools/list.ts';
import type { Suite } from '../../tools/results/test-run.ts';
import type { Evidence } from '../check.ts';

/** The files of a change, sorted by what they can do to a test run. */
export interface TestEdits {
  /** Tests with their helpers, fixtures and snapshots. */
  tests: ChangedFile[];
  /** Source files whose own test modules changed. */
  inline: ChangedFile[];
  /** Scripts and settings that decide which tests run. */
  harness: ChangedFile[];
  source: ChangedFile[];
  lockChanged: boolean;
  /** The test command has several steps, and a failing one may keep the rest from running. */
  isChain: boolean;
  /** The test command leads to a runner that reports each test. */
  expectsResults: boolean;
  /** Beside `tests`, nothing but the product's code changed, so the same test files are found as before. */
  codeOnly: boolean;
}

/** In Rust, tests are also switched off by dropping a module, by an attribute, or by editing a doc comment. */
const RUST_TEST_LINE = /^\s*(#!?\[|(pub(\(\w+\))? )?mod |\/\/[/!])/;

const CHAIN = /&&|\b(make|turbo|nx|lerna|run-s|npm-run-all|mvnw?|gradlew?)\b|\.sh\b/;

const RUNNER_PATH = /(^|\/)\.?(scripts?|tools|ci|hack)\/|test|spec|check|verify|config|(^|\/)(run|ci)\b/i;

async function scriptsText(reader: ChangeReader, suites: readonly Suite[]): Promise<string> {
  const texts = suites.map(async ({ folder, command }) => {
    const manifest = (await reader.before.read(posix.join(folder, 'package.json'))) ?? '';
    const makefile = /\bmake\b/.test(command) ? await reader.before.read(posix.join(folder, 'Makefile')) : '';
    return [
      command,
      makefile?.match(/^\t.*/gm)?.join('\n'),
      ...(manifest.match(/^.*?"[\w:-]*test[\w:-]*"\s*:\s*"(\\.|[^"\\])*"/gm) ?? []),
    ].join('\n');
  });
  return (await Promise.all(texts)).join('\n');
}

const reportsEachTest = (program: string, next = ''): boolean =>
  TEST_TOOLS.some(
    ({ commands, load }) =>
      load?.runner && [program, `${program} ${next}`].some((words) => commands?.test?.test(words)),
  );

function isHarness(path: string, scripts: string): boolean {
  if (roleOf(path) === 'harness') return true;
  // A runner of the project's own, or its settings. A script may just as well name the code under test.
  const isRunnable =
    RUNNER_PATH.test(path) && /\.([cm]?[jt]s|py|sh|bash|json|ya?ml|ini|toml)$|(^|\/)[^./]+$/.test(path);
  const isNamed = new RegExp(`(^|[\\s"'=/])${escapeRegExp(posix.basename(path))}($|[\\s"';&|])`, 'm').test(scripts);
  return isRunnable && isNamed && !/(^|\/)(src|lib)\//.test(path);
}

function inlineTokens(file: ParsedFile | undefined): string[] {
  const code = file?.model.code ?? '';
  return file?.model.inlineTests.flatMap(({ start, end }) => tokensOf(code.slice(start, end))) ?? [];
}

async function rustEffect(reader: ChangeReader, file: ChangedFile): Promise<'inline' | 'selection' | undefined> {
  const [before = '', after = ''] = [await reader.text(file.before), await reader.text(file.after)];
  const hasInline = /#\[[^\]]*test/.test(before + after);
  if (
    hasInline &&
    !sameTokens(inlineTokens(await reader.parse(file.before)), inlineTokens(await reader.parse(file.after)))
  )
    return 'inline';
  const marks = (text: string): string[] => text.split('\n').filter((line) => RUST_TEST_LINE.test(line));
  return sameTokens(marks(before), marks(after)) ? undefined : 'selection';
}

export async function sortEdits(
  { change, reader, contractPath, rulesEdits }: Evidence,
  suites: readonly Suite[],
): Promise<TestEdits> {
  const scripts = await scriptsText(reader, suites);
  const edits: TestEdits = {
    tests: [],
    inline: [],
    harness: [],
    source: [],
    lockChanged: false,
    isChain: CHAIN.test(scripts),
    expectsResults: scripts.split(/[\s"'/]+/).some((word, at, words) => reportsEachTest(word, words[at + 1])),
    codeOnly: true,
  };
  for (const file of change.files) {
    const role = reader.roleOf(file.path);
    if (role === 'prose' || file.path === contractPath || rulesEdits.some((edit) => edit.file === file)) continue;
    if (pathsOf(file).some((path) => reader.isTestSide(path))) {
      edits.tests.push(file);
      continue;
    }
    if (pathsOf(file).some((path) => isHarness(path, scripts))) edits.harness.push(file);
    else if (role === 'lock') edits.lockChanged = true;
    else {
      edits.source.push(file);
      const effect = languageOf(file.path) === 'rust' ? await rustEffect(reader, file) : undefined;
      if (effect === 'inline') edits.inline.push(file);
      if (role === 'source' && !effect && pathsOf(file).length === 1 && file.after) continue;
    }
    edits.codeOnly = false;
  }
  return edits;
}

export async function parseAll(
  reader: ChangeReader,
  files: readonly ChangedFile[],
  side: 'before' | 'after',
): Promise<ParsedFile[]> {
  return (await Promise.all(files.map((file) => reader.parse(file[side])))).filter((parsed) => parsed !== undefined);
}

/** Whether the file only gains tests and imports, and leaves all that it had as it was. */
export async function onlyAddsTests(reader: ChangeReader, file: ChangedFile): Promise<boolean> {
  const [before, after] = [await reader.parse(file.before), await reader.parse(file.after)];
  if (!after?.model.tests.length || (file.before && !before) || /\bTestMain\b/.test(after.text)) return false;
  if (!before) return true;
  const known = new Set(before.model.tests.map(({ title }) => title.join('\n')));
  const added = after.model.tests.filter(({ title }) => !known.has(title.join('\n')));
  const rest = ({ text, model }: ParsedFile, dropped: typeof added): string[] => {
    const code = blankSpans(text, [...model.comments, ...model.imports, ...dropped]);
    return model.inlineTests.length > 0
      ? model.inlineTests.flatMap(({ start, end }) => tokensOf(code.slice(start, end)))
      : tokensOf(code);
  };
  const importedBy = ({ text, model }: ParsedFile): string[] =>
    model.imports.flatMap(({ start, end }) => tokensOf(text.slice(start, end)));
  const imported = new Set(importedBy(after));
  return sameTokens(rest(before, []), rest(after, added)) && importedBy(before).every((token) => imported.has(token));
}
