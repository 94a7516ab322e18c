import type { ChangedFile } from '../../core/change.ts';
import { without } from '../../core/collections.ts';
import type { ParsedFile, TestCase } from '../../languages/model/source-model.ts';
import { blankSpans, sameTokens } from '../../languages/model/source-text.ts';
import { pairTests } from '../../languages/model/test-matching.ts';
import { editTree, type TreeEdit } from '../../platform/git/edit-tree.ts';
import { hasFailed } from './failures.ts';
import type { SuiteRuns } from './suite-runs.ts';

interface Fates {
  file: ParsedFile;
  /** Removed, or newly skipped. */
  dropped: TestCase[];
  edited: TestCase[];
}

const skips = ({ marks }: TestCase): number => marks.filter(({ effect }) => effect !== 'focus').length;

async function fatesIn(
  { reader }: SuiteRuns,
  files: readonly ChangedFile[],
  all: readonly ChangedFile[],
): Promise<Fates[]> {
  const testsOf = (file: ParsedFile | undefined): TestCase[] =>
    file?.model.tests.filter(({ isHelper }) => !isHelper) ?? [];
  const before = (await Promise.all(files.map((file) => reader.parse(file.before)))).flatMap((file) => file ?? []);
  const after = await Promise.all(all.map((file) => reader.parse(file.after)));
  const successors = pairTests(before.flatMap(testsOf), after.flatMap(testsOf), ({ title, tokens }) => ({
    name: title.join(' '),
    tokens,
  }));
  const isDropped = (test: TestCase): boolean => {
    const now = successors.get(test);
    return !now || skips(now) > skips(test);
  };
  return before.map((file) => ({
    file,
    dropped: testsOf(file).filter(isDropped),
    edited: testsOf(file).filter(
      (test) => !isDropped(test) && !sameTokens(test.tokens, successors.get(test)?.tokens ?? []),
    ),
  }));
}

/** For a language that Readback does not parse, where an edit that only takes lines away can only have dropped checks. */
async function onlyLosesLines({ reader }: SuiteRuns, { path, before, after }: ChangedFile): Promise<boolean> {
  const linesOf = async (version: typeof before): Promise<string[]> =>
    (await reader.text(version))?.split('\n').flatMap((line) => line.trim() || []) ?? [];
  const isCode = reader.roleOf(path) === 'test' && !(await reader.parse(before));
  return isCode && without(await linesOf(after), await linesOf(before), (line) => line).length === 0;
}

/**
 * The old versions of `files` fail on the new code, and only an exit code says so. Gives the dropped tests' names if
 * they are the cause, which is empty where no name is known, and undefined if edited tests are.
 */
export async function droppedThatFail(
  suiteRuns: SuiteRuns,
  files: readonly ChangedFile[],
): Promise<string[] | undefined> {
  const { evidence, edits, reader } = suiteRuns;
  if (!(await Promise.all(files.map((file) => onlyLosesLines(suiteRuns, file)))).includes(false)) return [];
  const fates = await fatesIn(suiteRuns, files, edits.tests);
  const names = fates.flatMap(({ dropped }) => dropped.map(({ title }) => title.join(' > ')));
  if (names.length === 0) return undefined;
  const failsWithout = async (leftOut: (each: Fates) => TestCase[]): Promise<boolean | undefined> => {
    const texts = fates.map(
      (each): TreeEdit => ({ path: each.file.path, text: blankSpans(each.file.text, leftOut(each)) }),
    );
    const tree = await editTree(reader.repository, evidence.change.tree, texts);
    const run = await suiteRuns.run(tree, 'Running the removed tests on the new code');
    return run.obstacle ? undefined : hasFailed(run);
  };
  // The second run differs from the first in the dropped tests alone.
  const isCause =
    (await failsWithout(({ edited }) => edited)) &&
    (await failsWithout(({ edited, dropped }) => [...edited, ...dropped])) === false;
  return isCause ? names : undefined;
}
