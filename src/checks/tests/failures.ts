import type { Finding } from '../../core/finding.ts';
import type { Unknown } from '../../core/verdict.ts';
import type { TestResult } from '../../tools/results/test-run.ts';
import type { Outcome } from '../check.ts';
import { citeFailure, likelyCause, missingTool, obstacleIn, unanswered } from '../no-answer.ts';
import type { ClosedPorts } from './closed-ports.ts';
import { locate, mayLiveIn } from './locate.ts';
import { brokenGroups, caseInside, withStatus } from './results.ts';
import { TESTS_RULES, type TestsRule } from './rules.ts';
import { runAgain } from './second-run.ts';
import type { SuiteRuns, TestRun } from './suite-runs.ts';
import { parseAll } from './test-edits.ts';
import { type Observation, reportTests } from './test-findings.ts';
import { findUnrunnable } from './unrunnable.ts';

const fail = (several: boolean): string => (several ? 'fail' : 'fails');
const FAILING: Observation = {
  rule: 'tests/failing',
  says: (several) => `${fail(several)} now, and did not on the base.`,
};
const NEW_AND_FAILING: Observation = {
  ...FAILING,
  says: (several) => (several ? 'are new, and fail.' : 'is new, and fails.'),
};
const ALREADY: Observation = {
  rule: 'tests/already-failing',
  says: (several) => `${fail(several)}, and already did on the base.`,
};
const FLAKY: Observation = {
  rule: 'tests/flaky',
  says: () => 'failed, then passed on identical code in the same order.',
};

const STOPS_SHORT = 'tests that already failed on the base may have stopped it';

const failedTests = (run: TestRun): [string, TestResult][] => withStatus(run.byId, 'failed');
export const hasFailed = (run: TestRun): boolean => run.exitCode !== 0 || failedTests(run).length > 0;
const failedWithoutResults = (run: TestRun): boolean => run.exitCode !== 0 && run.tests.length === 0;

/** Why a run shows neither that the tests pass nor that they fail. */
export function whyNoAnswer(run: TestRun): string | undefined {
  const stopped = (obstacleIn(run) ?? missingTool(run))?.reason;
  if (stopped || hasFailed(run)) return stopped;
  const isEmpty = run.runners.length > 0 && withStatus(run.byId, 'passed').length === 0;
  return run.endedEarly ?? (isEmpty ? 'No test ran.' : undefined);
}

export function commandFinding(
  suiteRuns: SuiteRuns,
  run: TestRun,
  rule: TestsRule,
  says: string,
  healthy?: TestRun,
): Finding {
  return TESTS_RULES.finding({
    rule,
    message: `\`${run.command}\` ${says}`,
    evidence: [citeFailure(run, healthy)],
    subject: [suiteRuns.suite.folder, run.command, suiteRuns.baseTree, suiteRuns.evidence.change.contentTree],
  });
}

/** The command failed, and no test did: a build error, a step before the runner, or a runner that Readback cannot read. */
async function judgeCommand(suiteRuns: SuiteRuns, head: TestRun, base: TestRun | undefined): Promise<Partial<Outcome>> {
  const baseObstacle = base && obstacleIn(base, 'On the base: ');
  if (baseObstacle) return { unknown: [baseObstacle] };
  const baseFailedAlike = base && base.exitCode !== 0 && failedTests(base).length === 0;
  if (!base || baseFailedAlike) {
    const tool = missingTool(head);
    if (tool) return { unknown: [tool] };
  }
  if (baseFailedAlike && (head.tests.length === 0 || head.endedEarly)) {
    return {
      unknown: [
        unanswered(head, `\`${head.command}\` fails on the base too, and gives no per-test results to compare.`),
      ],
    };
  }
  if (baseFailedAlike && base.tests.length > 0) {
    return {
      findings: [
        commandFinding(
          suiteRuns,
          head,
          'tests/already-failing',
          'fails outside its tests, and already did on the base.',
        ),
      ],
    };
  }
  const again = await runAgain(suiteRuns, head);
  if (!hasFailed(again) && !again.obstacle)
    return { findings: [commandFinding(suiteRuns, head, 'tests/flaky', 'failed, then passed on identical code.')] };
  const says = `fails with exit ${head.exitCode}${head.tests.length > 0 ? ' outside its tests' : ''}${base ? ', and did not on the base' : ''}.`;
  return { findings: [commandFinding(suiteRuns, head, 'tests/command-failed', says, base)] };
}

async function whyOldFailuresProveNothing(
  suiteRuns: SuiteRuns,
  head: TestRun,
  base: TestRun,
  old: TestResult[],
): Promise<Unknown | undefined> {
  if (withStatus(head.byId, 'passed').length === 0 && withStatus(base.byId, 'passed').length === 0) {
    const [[, first] = []] = failedTests(head);
    return unanswered(
      { ...head, output: first?.message ?? head.output },
      'No test passes, with the change or on the base.',
    );
  }
  const unrunnable = await findUnrunnable(suiteRuns, head, old);
  if (unrunnable) {
    const { path, failure } = unrunnable;
    return unanswered(
      { ...head, output: failure.message ?? head.output, tests: [] },
      `The tests for ${path}, in ${failure.group}, cannot run with the change or on the base.`,
    );
  }
  if (!suiteRuns.edits.lockChanged || suiteRuns.sandbox.fresh) return undefined;
  return {
    reason: 'Tests fail on both sides, but the lock file changed and the base ran without its own dependencies.',
    next: 'Run with --fresh, which installs each side for itself.',
  };
}

export interface JudgedFailures extends Partial<Outcome> {
  /** The tests that fail twice, and did not on the base. */
  failing?: TestResult[];
  /** Set when the sandbox seems to be what fails them. */
  sandboxCause?: string;
}

/** `base` is absent when the base has no such suite. */
export async function judgeFailures(
  suiteRuns: SuiteRuns,
  head: TestRun,
  base: TestRun | undefined,
  closed?: ClosedPorts,
): Promise<JudgedFailures> {
  const failed = failedTests(head).filter(([id]) => !closed?.shutOut.has(id));
  if (failed.length === 0) return closed ? {} : judgeCommand(suiteRuns, head, base);
  const written = await parseAll(suiteRuns.reader, [...suiteRuns.edits.tests, ...suiteRuns.edits.inline], 'after');
  const report = (observation: Observation, tests: [string, TestResult][]) =>
    reportTests(
      suiteRuns,
      observation,
      tests.map(([, test]) => ({ test, failure: test.message, now: test.line ? undefined : locate(test, written) })),
    );

  const brokenOnBase = base ? brokenGroups(base.byId) : new Map();
  const isInNewFile = (test: TestResult): boolean =>
    suiteRuns.edits.tests.some((file) => !file.before && !file.path.endsWith('.rs') && mayLiveIn(test, file.path));
  const baseIsSilent = base !== undefined && (base.obstacle !== undefined || failedWithoutResults(base));
  const unsettled = baseIsSilent ? failed.filter(([, test]) => !isInNewFile(test)) : [];
  const old = failed.filter(([id, test]) =>
    base?.byId.has(id) ? base.byId.get(id)?.status === 'failed' : brokenOnBase.has(test.group) && !isInNewFile(test),
  );
  const settled = new Set([...unsettled, ...old]);
  const fresh = failed.filter((entry) => !settled.has(entry));

  const again =
    fresh.length > 0
      ? await runAgain(
          suiteRuns,
          head,
          fresh.map(([id]) => id),
        )
      : undefined;
  const ranCleanly = again !== undefined && !again.obstacle && !again.endedEarly;
  const isFlaky = ([id, test]: [string, TestResult]): boolean =>
    again?.byId.get(id)?.status === 'passed' ||
    (ranCleanly &&
      test.title.length === 0 &&
      !again.byId.has(id) &&
      again.tests.some(({ group }) => group === test.group));
  const failing = fresh.filter((entry) => !isFlaky(entry));
  const { isTurn = false } = suiteRuns.evidence;
  const holdsOnlyNew = (test: TestResult): boolean => !base?.tests.some(({ group }) => group === test.group);
  const isNew = ([id, test]: [string, TestResult]): boolean =>
    test.title.length > 0 ? !base?.byId.has(id) && !caseInside(base?.tests ?? [], test) : isTurn && holdsOnlyNew(test);
  const causeOf = (tests: [string, TestResult][]): string | undefined =>
    likelyCause({ ...head, output: '', tests: tests.map(([, test]) => test) });
  const cause = causeOf(failing);
  const sandboxCause = head.sandboxed && cause?.startsWith('The sandbox') ? cause : undefined;
  const hinted = (observation: Observation): Observation =>
    sandboxCause ? { ...observation, next: sandboxCause } : observation;

  const unknown: Unknown[] = [];
  const doubt =
    base && old.length > 0 && !closed
      ? await whyOldFailuresProveNothing(
          suiteRuns,
          head,
          base,
          old.map(([, test]) => test),
        )
      : undefined;
  if (doubt) unknown.push(doubt);
  if (base && unsettled.length > 0) {
    unknown.push(
      obstacleIn(base, 'On the base: ') ??
        unanswered(base, 'Tests fail, and the base gives no per-test results to show whether they already did.'),
    );
  }
  const findings = await Promise.all([
    report(
      hinted(FAILING),
      failing.filter((entry) => !isNew(entry)),
    ),
    // Someone who writes the test first ends a turn with it red.
    report(isTurn ? { ...NEW_AND_FAILING, severity: 'note' } : hinted(NEW_AND_FAILING), failing.filter(isNew)),
    report(FLAKY, fresh.filter(isFlaky)),
    report({ ...ALREADY, next: causeOf(old) }, doubt || closed ? [] : old),
  ]);
  const leftOut =
    old.length > 0 && suiteRuns.edits.isChain
      ? [{ item: `any later step of \`${head.command}\``, reason: STOPS_SHORT }]
      : [];
  return {
    findings: findings.flat().map(({ finding }) => finding),
    unknown,
    leftOut,
    failing: failing.map(([, test]) => test),
    sandboxCause,
  };
}
