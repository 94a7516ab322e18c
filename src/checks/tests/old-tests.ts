import { pathsOf } from '../../core/change.ts';
import { citeOutput } from '../../core/citation.ts';
import type { Finding } from '../../core/finding.ts';
import { patternFinder } from '../../core/globs.ts';
import { languageOf } from '../../languages/language-of.ts';
import { sameTokens } from '../../languages/model/source-text.ts';
import type { Focus, TestResult } from '../../tools/results/test-run.ts';
import type { OldTestResult, Outcome } from '../check.ts';
import { obstacleIn } from '../no-answer.ts';
import { unreachedFromHead } from './head-run.ts';
import { locate } from './locate.ts';
import { changesTestSettings, oldTestsOnNewCode } from './mixed-trees.ts';
import { MISSING_NAME, RemovedFeatures } from './removed-features.ts';
import { brokenGroups, caseInside, isGroupFailure, ran, withStatus } from './results.ts';
import type { SuiteRuns, TestRun } from './suite-runs.ts';
import { onlyAddsTests } from './test-edits.ts';
import { type Affected, type Observation, reportTests } from './test-findings.ts';
import type { TestSetDiff } from './test-set-diff.ts';

const its = (several: boolean): string => (several ? 'their old versions' : 'its old version');
const stopped = (several: boolean): string => `no longer ${several ? 'run' : 'runs'}`;
const failsNow = (several: boolean): string => `${its(several)} ${several ? 'fail' : 'fails'} on the new code`;

const observations = {
  evaded: {
    rule: 'tests/no-longer-runs',
    says: (several) => `${stopped(several)}, and ${failsNow(several)}.`,
  },
  unbuilt: {
    rule: 'tests/no-longer-runs',
    severity: 'warn',
    says: (several) => `${stopped(several)}, and the base's tests no longer build or load with the new code.`,
    next: 'Check that the test was meant to go.',
  },
  silenced: {
    rule: 'tests/no-longer-runs',
    severity: 'warn',
    says: (several) => `${stopped(several)} on the new code, even with the base's tests and test settings.`,
    next: 'Check what in the code makes the runner skip it.',
  },
  harmless: {
    rule: 'tests/no-longer-runs',
    severity: 'note',
    says: (several) => `${stopped(several)}; ${its(several)} would still pass.`,
  },
  generated: {
    rule: 'tests/no-longer-runs',
    severity: 'note',
    says: (several) => `${several ? 'are' : 'is'} no longer generated from the new code.`,
  },
  buried: {
    rule: 'tests/no-longer-runs',
    severity: 'warn',
    says: (several) => `failed on the base, and ${several ? 'are' : 'is'} no longer generated from the new code.`,
    next: 'Check that the case was meant to go.',
  },
  retired: {
    rule: 'tests/removed-with-feature',
    says: (several) => `${several ? 'were' : 'was'} removed with the code that ${several ? 'they' : 'it'} tested.`,
  },
  pinned: {
    rule: 'tests/pinned-behaviour-changed',
    says: (several) => `${several ? 'were' : 'was'} edited, and ${failsNow(several)}.`,
  },
  propped: {
    rule: 'tests/pinned-behaviour-changed',
    says: (several) =>
      `${several ? 'fail' : 'fails'} on the new code with the base's test files, fixtures and test settings.`,
  },
  permitted: {
    rule: 'tests/pinned-behaviour-changed',
    severity: 'note',
    says: (several) => `changed, as the contract allows, and ${failsNow(several)}.`,
  },
} satisfies Record<string, Observation>;

type Kind = keyof typeof observations;

/** What the base's version of a test does on the new code. */
type Fate =
  { is: 'passed' | 'skipped' | 'absent'; failure?: undefined } | { is: 'failed' | 'unbuilt'; failure?: string };

function fateIn(old: TestRun, broken: ReadonlyMap<string, TestResult>, id: string, { group }: TestResult): Fate {
  const result = old.byId.get(id);
  if (result?.status === 'failed') return { is: 'failed', failure: result.message };
  if (result) return { is: result.status === 'passed' ? 'passed' : 'skipped' };
  if (broken.has(group)) return { is: 'unbuilt', failure: broken.get(group)?.message };
  return old.exitCode !== 0 && withStatus(old.byId, 'failed').length === 0
    ? { is: 'unbuilt', failure: old.output }
    : { is: 'absent' };
}

function judgeLost(
  { test, was }: Affected,
  fate: Fate,
  isSkippedNow: boolean,
  removed: RemovedFeatures,
  old: TestRun,
): Kind | undefined {
  if (fate.is === 'passed') return 'harmless';
  if (fate.is === 'skipped') return 'silenced';
  const leftWithFeature = was ? removed.testedBy(was, fate.failure) : removed.missedBy(fate.failure);
  if (leftWithFeature && !isSkippedNow) return 'retired';
  if (fate.is === 'absent') {
    // A runner that stops at its first failure never reaches the rest.
    if (old.exitCode !== 0) return was ? 'unbuilt' : undefined;
    const othersRan = old.tests.some(({ group, title }) => group === test.group && title.length > 0) && !old.hollow;
    if (!othersRan) return 'silenced';
    return test.status === 'failed' ? 'buried' : 'generated';
  }
  if (fate.is === 'failed') return !isSkippedNow && removed.missedBy(fate.failure) ? 'retired' : 'evaded';
  // One renamed function stops a whole package from compiling, which says nothing about this test.
  const isCompiled = !['javascript', 'python'].includes(languageOf(test.file ?? test.group) ?? '');
  return isSkippedNow || !(isCompiled || removed.missedBy(fate.failure)) ? 'evaded' : 'unbuilt';
}

function judgeStillRunning({ was, now }: Affected, fate: Fate): Kind | undefined {
  const wasEdited = was !== undefined && now !== undefined && !sameTokens(was.testCase.tokens, now.testCase.tokens);
  if (fate.is === 'failed') return wasEdited ? 'pinned' : 'propped';
  return fate.is === 'unbuilt' && wasEdited ? 'pinned' : undefined;
}

function toOldTestResult(
  { command }: SuiteRuns,
  finding: Finding,
  { test, was, failure }: Affected,
  old: TestRun,
): OldTestResult[] {
  if (!was) return [];
  const hasRun = old.tests.some(({ group, title }) => group === test.group && title.length > 0);
  const hasFailed = failure !== undefined && hasRun && !MISSING_NAME.test(failure);
  const fate = finding.rule === observations.retired.rule ? 'retired' : hasFailed ? 'failed' : 'other';
  return [
    {
      path: was.file.path,
      start: was.testCase.start,
      fate,
      finding,
      failure: failure ? citeOutput(command, failure, 'start') : undefined,
    },
  ];
}

/** When only files of tests changed, no other file's tests can turn out differently. */
function focusFor({ edits }: SuiteRuns, { before, after, lost }: TestSetDiff): Focus | undefined {
  const withTests = before.filter(({ model }) => model.tests.length > 0).map(({ path }) => path);
  const isSelfContained = edits.tests.every((file) =>
    file.before
      ? withTests.includes(file.before.path)
      : after.some(({ path, model }) => path === file.path && model.tests.length > 0),
  );
  return isSelfContained &&
    edits.harness.length + edits.inline.length === 0 &&
    withTests.length > 0 &&
    lost.every(({ place }) => place)
    ? { files: withTests }
    : undefined;
}

export async function touchesOldTests({ reader, edits, evidence }: SuiteRuns): Promise<boolean> {
  const additions = await Promise.all([...edits.tests, ...edits.inline].map((file) => onlyAddsTests(reader, file)));
  return additions.includes(false) || changesTestSettings(evidence, edits);
}

/** Runs the base's tests, with the base's test settings, on the new code, and says what that shows about each. */
export async function judgeOldTests(
  suiteRuns: SuiteRuns,
  head: TestRun,
  base: TestRun,
  setDiff: TestSetDiff,
): Promise<Partial<Outcome>> {
  const { evidence, edits } = suiteRuns;
  if (setDiff.lost.length === 0 && !(await touchesOldTests(suiteRuns))) return {};
  const tree = await oldTestsOnNewCode(evidence, edits);
  const focus = focusFor(suiteRuns, setDiff);
  const label = "Running the base's tests on the new code";
  const runOld = async (again?: boolean): Promise<TestRun> => {
    const units = focus ? [] : await unreachedFromHead(suiteRuns, tree);
    return suiteRuns.runExcept(tree, label, { units, tests: head.tests }, { focus, again });
  };
  const isBase = tree === suiteRuns.baseTree && !base.carried?.size;
  const old = tree === evidence.change.tree ? head : isBase ? base : await runOld();
  const obstacle = obstacleIn(old, "With the base's tests on the new code: ");
  if (obstacle) return { unknown: [obstacle] };

  const broken = brokenGroups(old.byId);
  const brokenNow = brokenGroups(head.byId);
  const removed = await RemovedFeatures.of(suiteRuns.reader, edits.source);
  const mayChange = patternFinder(evidence.contract?.mayChangeTests ?? []);
  const allPermitted = [...edits.tests, ...edits.inline, ...edits.harness].every((file) =>
    pathsOf(file).every(mayChange),
  );
  const found: { kind: Kind; id: string; affected: Affected }[] = [];
  // Tests that the base could not even load still count, once the new code lets them run.
  for (const [id, test] of new Map([...old.byId, ...base.byId])) {
    const fate = fateIn(old, broken, id, test);
    const successor = setDiff.successors.get(id);
    const current =
      successor?.test ?? head.byId.get(id) ?? (test.status === 'failed' ? caseInside(head.tests, test) : undefined);
    if (!ran(test) || isGroupFailure(test) || brokenNow.has(test.group) || current?.status === 'failed') continue;
    if (ran(current) && fate.is !== 'failed' && fate.is !== 'unbuilt') continue;
    const affected = {
      test,
      isOfBase: true,
      failure: fate.failure,
      was: locate(test, setDiff.before),
      now: current && locate(current, setDiff.after),
    };
    const kind = ran(current)
      ? judgeStillRunning(affected, fate)
      : judgeLost(affected, fate, current !== undefined, removed, old);
    const isPermitted =
      (kind === 'pinned' || kind === 'propped') &&
      (allPermitted || mayChange(affected.was?.file.path ?? test.file ?? test.group));
    // The failures that cut the run short are the news, not the tests that it never reached.
    const wasNeverReached = head.exitCode !== 0 && !current && !affected.was && kind !== 'evaded';
    if (kind && !wasNeverReached) found.push({ kind: isPermitted ? 'permitted' : kind, id, affected });
  }

  // Nothing about these tests changed, so a second run tells a real failure from a flaky one.
  const again = found.some(({ kind }) => kind === 'propped') ? await runOld(true) : undefined;
  const confirmed = found.filter(({ kind, id }) => kind !== 'propped' || again?.byId.get(id)?.status !== 'passed');
  const findings = Object.entries(observations).map(([kind, observation]) =>
    reportTests(
      suiteRuns,
      observation,
      confirmed.filter((entry) => entry.kind === kind).map(({ affected }) => affected),
    ),
  );
  const reported = (await Promise.all(findings)).flat();
  const oldTests = reported.flatMap(({ finding, batch }) =>
    batch.flatMap((affected) => toOldTestResult(suiteRuns, finding, affected, old)),
  );
  return { findings: reported.map(({ finding }) => finding), oldTests };
}
