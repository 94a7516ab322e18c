import { posix } from 'node:path';
import type { Finding } from '../../core/finding.ts';
import { count, listOf } from '../../core/words.ts';
import type { ParsedFile } from '../../languages/model/source-model.ts';
import type { TestResult } from '../../tools/results/test-run.ts';
import type { Evidence } from '../check.ts';
import { locate, mayLiveIn } from './locate.ts';
import { TESTS_RULES } from './rules.ts';
import type { SuiteRuns } from './suite-runs.ts';
import type { TestEdits } from './test-edits.ts';

// The tests that are written, held against those that a runner reported.

/** Beyond this many, reading the files costs about as much as asking the base. */
const MOST_FILES = 2000;

const lastName = ({ title }: Pick<TestResult, 'title'>): string => title.at(-1)?.split('::').at(-1) ?? '';

/** A test that is skipped in so many words is skipped whatever the product's code does. */
function isAlwaysSkipped(test: TestResult, files: ParsedFile[]): boolean {
  return locate(test, files)?.testCase.marks.some(({ effect, condition }) => effect === 'skip' && !condition) ?? false;
}

/**
 * The groups in which the product's code may decide which tests run, as when a test is made for each row of one of
 * its tables. It cannot when a group's tests are exactly those that are written there.
 */
export async function groupsThatCodeMayShape(
  { reader, suite }: SuiteRuns,
  groups: ReadonlyMap<string, TestResult[]>,
): Promise<Set<string>> {
  if (groups.size === 0 || groups.size > MOST_FILES) return new Set(groups.keys());
  const all = (await reader.after.paths()).filter((path) => path.startsWith(suite.folder));
  const paths = all.filter((path) => reader.roleOf(path) === 'test');
  const rust = all.find((path) => path.endsWith('.rs'));
  const shaped = new Set<string>();
  for (const [group, tests] of groups) {
    const [first] = tests as [TestResult];
    const own = paths.includes(group) ? [group] : paths.filter((path) => mayLiveIn(first, path));
    // Rust makes its tests when it compiles, and what can switch one off there already counts as an edit of tests.
    if (rust && own.every((path) => path.endsWith('.rs')) && mayLiveIn(first, rust)) continue;
    const parsed = await Promise.all(own.map(async (path) => reader.parse(await reader.after.find(path))));
    const files = parsed.filter((file) => file !== undefined);
    const written = files.flatMap((file) => file.model.tests.filter(({ isHelper }) => !isHelper));
    const [names, reported] = [new Set(written.map(lastName)), new Set(tests.map(lastName))];
    const isAsWritten = names.size === reported.size && [...names].every((name) => reported.has(name));
    if (!isAsWritten || tests.some((test) => test.status === 'skipped' && !isAlwaysSkipped(test, files)))
      shaped.add(group);
  }
  return shaped;
}

function neverRan(before: ParsedFile | undefined, file: ParsedFile, results: TestResult[]): Finding[] {
  const known = new Set(before?.model.tests.map(lastName));
  const own = results.filter((result) => mayLiveIn(result, file.path));
  const seen = new Set(
    own.map((result) => (result.status === 'skipped' ? undefined : locate(result, [file])?.testCase)),
  );
  const ranNames = new Set(results.filter(({ status }) => status !== 'skipped').flatMap(({ title }) => title));
  const missed = file.model.tests.filter(
    (test) => !test.isHelper && !known.has(lastName(test)) && !seen.has(test) && !ranNames.has(lastName(test)),
  );
  const [first] = missed;
  if (!first) return [];
  // A folder that the command leaves out altogether, such as that of browser tests, is the project's choice.
  const folder = posix.dirname(file.path);
  const isPassedOver =
    own.length === 0 && !before && results.some((result) => posix.dirname(result.file ?? result.group) === folder);
  const names = listOf(missed.map((test) => `"${lastName(test)}"`));
  return [
    TESTS_RULES.finding({
      rule: 'tests/never-ran',
      severity: isPassedOver ? 'warn' : 'note',
      message: `${count(missed.length, 'new test')} (${names}) never ran${own.length === 0 ? ': the test command does not collect this file' : ''}.`,
      file: file.path,
      line: first.line,
      subject: missed.map(({ tokens }) => tokens),
    }),
  ];
}

/** New tests that no suite ran. `results` are those of every suite, each of which ran to its end. */
export async function findNeverRan({ reader }: Evidence, edits: TestEdits, results: TestResult[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { path, before, after } of [...edits.tests, ...edits.inline]) {
    const file = reader.roleOf(path) === 'support' ? undefined : await reader.parse(after);
    if (file) findings.push(...neverRan(await reader.parse(before), file, results));
  }
  return findings;
}
