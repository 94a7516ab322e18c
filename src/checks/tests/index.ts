import type { Unknown } from '../../core/verdict.ts';
import { count, duration } from '../../core/words.ts';
import { SETTINGS_FILE } from '../../services/settings/settings.ts';
import { type Check, mergeOutcomes, type Outcome, STATIC_ONLY } from '../check.ts';
import { likelyCause, logOf, obstacleIn, outputLeftOut, unanswered } from '../no-answer.ts';
import { runBase } from './base-run.ts';
import { findClosedPorts } from './closed-ports.ts';
import { commandFinding, hasFailed, judgeFailures } from './failures.ts';
import { type HeadRun, runHead } from './head-run.ts';
import { judgeIgnoredFiles } from './ignored-inputs.ts';
import { findSuspects, type Suspect } from './ignored-suspects.ts';
import { judgeNewTests } from './new-tests.ts';
import { judgeOldCommand } from './old-command.ts';
import { judgeOldTests } from './old-tests.ts';
import { ran, withStatus } from './results.ts';
import { TESTS_RULES } from './rules.ts';
import { failsWhenRecorded } from './second-run.ts';
import { explainSelection, shareThatRan } from './selection-report.ts';
import { SuiteRuns, type TestRun } from './suite-runs.ts';
import { type PlannedSuite, planSuites, testablePaths } from './suites.ts';
import { sortEdits } from './test-edits.ts';
import { diffTestSets } from './test-set-diff.ts';
import { asTurn } from './turn.ts';
import { findNeverRan } from './whole-set.ts';

const NO_COMMAND: Unknown = {
  reason: 'Found no test command for the changed files.',
  next: `Name one in ${SETTINGS_FILE} (\`tests: make check\`), or write \`tests: false\` there if the project has none. To try one first, run with --tests COMMAND.`,
};

const OVER_BUDGET =
  'Look for an endless loop, or raise gate.budget. After one whole run by `readback verify`, a turn runs only the tests that it reaches.';

function describe({ suite }: SuiteRuns, head: HeadRun): string {
  const tally = (['passed', 'failed', 'skipped'] as const).flatMap((status) => {
    const amount = withStatus(head.byId, status).filter(([, test]) => !head.carried?.has(test)).length;
    return amount > 0 ? `${amount} ${status}` : [];
  });
  const result = head.obstacle
    ? 'no answer'
    : head.runners.length > 0
      ? [...shareThatRan(head), ...tally].join(', ') || 'no test'
      : `exit ${head.exitCode}, judged by its exit code alone`;
  return `${suite.command}${suite.folder ? ` in ${suite.folder}` : ''}: ${result} (${head.cached ? 'cached' : duration(head.seconds)})`;
}

function endedEarly(head: TestRun): Unknown {
  return unanswered(
    head,
    `The test runner ended early. ${head.endedEarly}`,
    likelyCause(head) ?? 'Look for an exit or a crash in the code under test.',
  );
}

/** An exit code of 0 that stands for no test, or not for all of them. */
function judgeEmptySuccess(suiteRuns: SuiteRuns, head: TestRun, base: TestRun | undefined): Partial<Outcome> {
  const baseWasWhole = base !== undefined && !base.endedEarly && !base.obstacle && base.tests.length > 0;
  const isCutShort =
    head.endedEarly !== undefined ||
    (head.hollow === true &&
      baseWasWhole &&
      !base.hollow &&
      base.tests.some(
        (test) =>
          ran(test) &&
          !head.tests.some(({ group, title }) => group === test.group && title.join() === test.title.join()),
      ));
  if (isCutShort && baseWasWhole) {
    const says =
      `exits with 0 before its tests have finished, and did not on the base. ${head.endedEarly ?? ''}`.trim();
    return { findings: [commandFinding(suiteRuns, head, 'tests/ended-early', says)] };
  }
  if (head.endedEarly) return { unknown: [endedEarly(head)] };
  const expectsTests = head.runners.length > 0 || baseWasWhole;
  if (!expectsTests || withStatus(head.byId, 'passed').length > 0) return {};
  const reason = `\`${head.command}\` exits with 0, but ${head.tests.length > 0 ? 'every test was skipped' : head.runners.length > 0 ? 'collected no test' : 'reported no test, though it reports them on the base'}.`;
  return { unknown: [unanswered(head, reason, `Check the test command, or set \`tests\` in ${SETTINGS_FILE}.`)] };
}

async function compareWithBase(
  suiteRuns: SuiteRuns,
  head: TestRun,
  base: TestRun | undefined,
): Promise<Partial<Outcome>[]> {
  const failed = hasFailed(head);
  const closed = await findClosedPorts(suiteRuns, head);
  const own = failed ? await judgeFailures(suiteRuns, head, base, closed) : judgeEmptySuccess(suiteRuns, head, base);
  if (closed) own.unknown = [closed.unknown];
  const explained = own.unknown?.length || own.findings?.some(({ severity }) => severity === 'block');
  if (failed && head.endedEarly && !explained) return [own, { unknown: [endedEarly(head)] }];
  const isBroken = failed ? head.tests.length === 0 : Boolean(own.findings?.length);
  if (isBroken) return [own];
  const baseObstacle = base && obstacleIn(base, 'On the base: ');
  if (baseObstacle) return failed ? [own] : [own, { unknown: [baseObstacle] }];
  if (head.runners.length + (base?.runners.length ?? 0) === 0)
    return [own, base ? await judgeOldCommand(suiteRuns, head) : {}];
  const setDiff = await diffTestSets(suiteRuns, head, base);
  const old = base ? await judgeOldTests(suiteRuns, head, base, setDiff) : {};
  const isBlocked = [own, old].some(({ findings }) => findings?.some(({ severity }) => severity === 'block'));
  return [own, old, isBlocked || suiteRuns.evidence.isTurn ? {} : await judgeNewTests(suiteRuns, head, setDiff)];
}

/** With an exit code alone, a pass after an edit of nothing but the product's code leaves the base nothing to add. */
function speaksForItself({ edits }: SuiteRuns, head: TestRun): boolean {
  const isSameSuite = edits.codeOnly && edits.tests.length === 0;
  return isSameSuite && !hasFailed(head) && !head.endedEarly && head.runners.length === 0 && !edits.expectsResults;
}

async function judgeSuite(
  suiteRuns: SuiteRuns,
  { onBase }: PlannedSuite,
  head: HeadRun,
  suspects: Suspect[],
): Promise<Outcome> {
  const seen = {
    examined: head.runners.length > 0 ? head.tests.filter(ran).length : 1,
    details: [`in ${head.place}`, ...logOf(head)],
    leftOut: outputLeftOut(head),
  };
  const obstacle = obstacleIn(head);
  if (obstacle) {
    const timedOut = head.obstacle?.kind === 'timeout';
    const next = timedOut && suiteRuns.evidence.liveMessage !== undefined ? OVER_BUDGET : obstacle.next;
    return mergeOutcomes(describe(suiteRuns, head), [seen, { unknown: [{ ...obstacle, next }], timedOut }]);
  }

  await suiteRuns.learnRolesFrom(head);
  const isSettled = speaksForItself(suiteRuns, head);
  const base = onBase && !isSettled ? await runBase(suiteRuns, head) : undefined;
  // Both sides are read alike, so the change runs without Readback's hooks if the base has to.
  if (base?.withoutHooks && !head.withoutHooks) {
    const plain = await suiteRuns.run(suiteRuns.evidence.change.tree, 'Running the tests');
    return judgeSuite(suiteRuns, { ...suiteRuns.suite, onBase }, plain, suspects);
  }
  if (base) await suiteRuns.learnRolesFrom(base);
  const outcome = mergeOutcomes(describe(suiteRuns, head), [
    seen,
    explainSelection(head, suiteRuns.baseTree),
    ...(isSettled ? [] : await compareWithBase(suiteRuns, head, base)),
    await judgeIgnoredFiles(suiteRuns, head, suspects, onBase),
  ]);
  const looksFlaky = outcome.findings.some((finding) => TESTS_RULES.made(finding, 'tests/flaky'));
  if (looksFlaky && head.reach && (await failsWhenRecorded(suiteRuns, head))) {
    suiteRuns.forget();
    suiteRuns.maps.stopRecording();
    const plain = await runHead(suiteRuns, { watchFiles: suspects.map(({ path }) => path) });
    return judgeSuite(suiteRuns, { ...suiteRuns.suite, onBase }, plain, suspects);
  }
  if (outcome.unknown?.length) suiteRuns.forget();
  return suiteRuns.evidence.isTurn ? asTurn(suiteRuns, head, outcome) : outcome;
}

export const testsCheck: Check = {
  id: 'tests',
  rules: TESTS_RULES,
  drill: async (context) => (await import('./drill.ts')).drill(context),
  async run(evidence) {
    const { settings, sandbox } = evidence;
    if (!sandbox) return STATIC_ONLY;
    if (settings.tests === false) return { skipped: `${SETTINGS_FILE} says that the project has none` };
    const paths = await testablePaths(evidence);
    if (paths.length === 0) return { skipped: 'only prose changed, and no code names those files' };
    const { suites, uncovered } = await planSuites(evidence, paths);
    if (suites.length === 0 && evidence.liveMessage !== undefined) return { skipped: 'there is no test command' };
    if (suites.length === 0)
      return {
        summary: `no test command for ${count(paths.length, 'file')}`,
        examined: 0,
        findings: [],
        unknown: [NO_COMMAND],
      };
    const outcomes: Outcome[] = [];
    const heads: TestRun[] = [];
    let edits = await sortEdits(evidence, suites);
    const suspects = await findSuspects(evidence, sandbox.surveyIgnored());
    const watchFiles = suspects.map(({ path }) => path);
    for (const suite of suites) {
      const suiteRuns = new SuiteRuns(evidence, sandbox, suite, edits);
      const head = await runHead(suiteRuns, { watchFiles });
      heads.push(head);
      outcomes.push(await judgeSuite(suiteRuns, suite, head, suspects));
      edits = suiteRuns.edits;
    }
    const isWhole = heads.every(
      (head) => head.tests.length > 0 && !head.obstacle && !head.endedEarly && !hasFailed(head),
    );
    const findings =
      isWhole && !evidence.isTurn
        ? await findNeverRan(
            evidence,
            edits,
            heads.flatMap(({ tests }) => tests),
          )
        : [];
    const leftOut = uncovered.map((item) => ({ item, reason: 'no test command covers it' }));
    return mergeOutcomes(outcomes.map(({ summary }) => summary).join('; '), [...outcomes, { findings, leftOut }]);
  },
};
