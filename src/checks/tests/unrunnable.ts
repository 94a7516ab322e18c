import { posix } from 'node:path';
import { escapeRegExp } from '../../core/regexp.ts';
import { MANIFEST } from '../../tools/file-roles.ts';
import type { TestResult } from '../../tools/results/test-run.ts';
import { isGroupFailure } from './results.ts';
import type { SuiteRuns, TestRun } from './suite-runs.ts';

const placeOf = ({ file, group }: TestResult): string => file ?? group;

/** node:test reports such a file as one test of the file's name. */
const didNotLoad = (test: TestResult): boolean => isGroupFailure(test) || test.title[0] === posix.basename(test.group);

/** The folder of the nearest manifest. In Go each folder is a package, which the runner names as the group. */
async function packageOf({ reader }: SuiteRuns, path: string): Promise<string> {
  let folder = posix.dirname(path);
  while (
    !path.endsWith('.go') &&
    folder !== '.' &&
    !(await reader.after.list(folder)).some((name) => MANIFEST.test(name))
  )
    folder = posix.dirname(folder);
  return folder;
}

/** A changed source file whose tests cannot run on either side, with one of their failures. */
export async function findUnrunnable(
  suiteRuns: SuiteRuns,
  head: TestRun,
  oldFailures: readonly TestResult[],
): Promise<{ path: string; failure: TestResult } | undefined> {
  const { reader, edits } = suiteRuns;
  const homeOf = async (test: TestResult): Promise<string> =>
    (await reader.after.list(test.group === '.' ? '' : test.group)).some((name) => name.endsWith('.go'))
      ? test.group
      : packageOf(suiteRuns, placeOf(test));
  const oneEach = (tests: readonly TestResult[]): TestResult[] => [
    ...new Map(tests.map((test) => [test.group, test])).values(),
  ];
  const working = new Set(
    await Promise.all(oneEach(head.tests.filter(({ status }) => status === 'passed')).map(homeOf)),
  );
  const sources = edits.source.filter(({ path, after }) => after && reader.roleOf(path) === 'source');
  for (const failure of oneEach(oldFailures)) {
    const home = await homeOf(failure);
    const unloaded = didNotLoad(failure) ? await reader.after.read(placeOf(failure)) : undefined;
    const imports = unloaded?.match(/^.*\b(import|from|require(_relative)?)\b.*$/gm)?.join('\n');
    for (const { path } of sources) {
      const isImported = imports && new RegExp(`\\b${escapeRegExp(posix.parse(path).name)}\\b`).test(imports);
      if (isImported || (!working.has(home) && home === (await packageOf(suiteRuns, path)))) return { path, failure };
    }
  }
  return undefined;
}
