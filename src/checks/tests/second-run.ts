import { unitOf, unitsWhere } from '../../services/selection/units.ts';
import { withStatus } from './results.ts';
import type { RunOptions, SuiteRuns, TestRun } from './suite-runs.ts';

const LABEL = 'Running the tests again, in case they are flaky';

const failsIn = (run: TestRun, id: string): boolean => run.byId.get(id)?.status === 'failed';

/** The same tests in the same order. */
function repeat(suiteRuns: SuiteRuns, head: TestRun, options: RunOptions): Promise<TestRun> {
  const known = { units: [...new Set([...(head.carried ?? [])].map(unitOf))], first: head.first, tests: head.tests };
  return suiteRuns.runExcept(suiteRuns.evidence.change.tree, LABEL, known, { ...options, again: true });
}

/** Runs the change again. The failing tests go alone at first, which settles it if `suspects` fail once more. */
export async function runAgain(suiteRuns: SuiteRuns, head: TestRun, suspects: string[] = []): Promise<TestRun> {
  if (suspects.length === 0) return repeat(suiteRuns, head, {});
  const failing = new Set(suspects.map((id) => head.byId.get(id)));
  const known = { units: unitsWhere(head.tests, (test) => !failing.has(test)), tests: head.tests };
  const alone = await suiteRuns.runExcept(suiteRuns.evidence.change.tree, LABEL, known, { again: true });
  return !alone.carried?.size || suspects.every((id) => failsIn(alone, id)) ? alone : repeat(suiteRuns, head, {});
}

/** Whether what looks flaky fails each time that it is recorded. A second run is not recorded. */
export async function failsWhenRecorded(suiteRuns: SuiteRuns, head: TestRun): Promise<boolean> {
  const plain = await repeat(suiteRuns, head, {});
  const recorded = await repeat(suiteRuns, head, { recordsReach: true });
  const failed = withStatus(head.byId, 'failed').map(([id]) => id);
  if (failed.length === 0) return recorded.exitCode !== 0;
  return failed.filter((id) => !failsIn(plain, id)).every((id) => failsIn(recorded, id));
}
