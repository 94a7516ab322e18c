import { count, listOf } from '../../core/words.ts';
import { fileOfUnit, unitsWhere } from '../../services/selection/units.ts';
import type { Outcome } from '../check.ts';
import { obstacleIn } from '../no-answer.ts';
import { newTestsOnOldCode } from './mixed-trees.ts';
import { brokenGroups, nameOf, withoutParents } from './results.ts';
import { TESTS_RULES } from './rules.ts';
import type { Candidate } from './successors.ts';
import type { SuiteRuns, TestRun } from './suite-runs.ts';
import type { TestSetDiff } from './test-set-diff.ts';

const MOST_NAMED = 10;
const names = (tests: Candidate[]): string =>
  listOf(
    tests.map(({ test }) => `"${nameOf(test)}"`),
    MOST_NAMED,
  );

/** A new test proves the change if it passes now and not on the old code. */
export async function judgeNewTests(
  suiteRuns: SuiteRuns,
  head: TestRun,
  setDiff: TestSetDiff,
): Promise<Partial<Outcome>> {
  const added = withoutParents(setDiff.added.filter(({ test, place }) => test.status === 'passed' && place));
  const { edits, evidence } = suiteRuns;
  if (added.length === 0 || edits.source.length === 0 || evidence.change.base === null) return {};
  const tree = await newTestsOnOldCode(evidence, edits);
  // The source files differ only in their own test modules.
  if (tree === evidence.change.tree) return {};
  const files = [...new Set(added.flatMap(({ place }) => place?.file.path ?? []))];
  const isAdded = new Set(added.map(({ test }) => test));
  const units = unitsWhere(head.tests, (test) => !isAdded.has(test)).filter((unit) => files.includes(fileOfUnit(unit)));
  const old = await suiteRuns.run(tree, 'Running the new tests on the old code', { focus: { files }, skip: { units } });
  const obstacle = obstacleIn(old);
  if (obstacle) return { leftOut: [{ item: 'the new tests on the old code', reason: obstacle.reason }] };

  const broken = brokenGroups(old.byId);
  const proving = added.filter(({ id }) => old.byId.get(id)?.status === 'failed');
  const unbuilt = added.filter(({ id, test }) => !old.byId.has(id) && (broken.has(test.group) || old.exitCode !== 0));
  const details = [
    ...(proving.length > 0 ? [`proves the change, by failing on the old code: ${names(proving)}`] : []),
    ...(unbuilt.length > 0 ? [`proves the change, by not loading on the old code: ${names(unbuilt)}`] : []),
  ];
  if (details.length > 0) return { details };
  const [{ place }] = added as [Candidate];
  const finding = TESTS_RULES.finding({
    rule: 'tests/proves-nothing',
    message: `No new test proves the change: ${count(added.length, 'new test')} (${names(added)}) also ${added.length > 1 ? 'pass' : 'passes'} on the old code.`,
    file: place?.file.path,
    line: place?.testCase.line,
    subject: added.map(({ id }) => id),
  });
  return { findings: [finding] };
}
