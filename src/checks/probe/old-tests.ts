import type { Finding } from '../../core/finding.ts';
import type { LeftOut } from '../../core/verdict.ts';
import { count } from '../../core/words.ts';
import type { TestCase } from '../../languages/model/source-model.ts';
import { isWithin } from '../../languages/model/source-text.ts';
import { fileOfUnit } from '../../services/selection/units.ts';
import { plainName } from '../../tools/results/injected/shared/marks.ts';
import type { TestResult } from '../../tools/results/test-run.ts';
import type { Evidence, Outcome } from '../check.ts';
import { TAMPER_RULES } from '../tamper/rules.ts';
import { type EditedTests, functionsIn, functionsNamedBy, type ProductFunction } from '../tests/edited-tests.ts';
import { locate, mayLiveIn } from '../tests/locate.ts';
import { oldTestsOnNewCode } from '../tests/mixed-trees.ts';
import type { TestRun } from '../tests/suite-runs.ts';
import type { Baseline } from './baseline.ts';
import { weakenedFinding } from './findings.ts';
import type { BreakOutcome } from './outcome.ts';
import type { Halt, OldSuite, Prober } from './prober.ts';
import { type Target, targetsWithin } from './targets.ts';

// Whether an edited test still notices what it did can be measured, with no knowledge of how it asserts.

const ENOUGH_TO_CLEAR = 5;
const MOST_BREAKS = 30;
const MOST_REACHED_FILES = 20;

export interface Compared extends Partial<Outcome> {
  /** How each break that was tried came out. */
  outcomes?: BreakOutcome[];
  halt?: Halt;
}

/** What the old tests ran, where the runner records that. The functions that they name come first. */
async function codeUnder({ reader }: Evidence, edited: EditedTests, { reach }: TestRun): Promise<ProductFunction[]> {
  const named = await functionsNamedBy(reader, edited);
  const units = Object.keys(reach?.units ?? {}).filter((unit) => fileOfUnit(unit) === edited.before.path);
  const own = units.filter((unit) => edited.tests.some(({ title }) => unit.includes(`::${title.at(-1)}`)));
  const marks = (own.length > 0 ? own : units)
    .flatMap((unit) => reach?.units[unit] ?? [])
    .map((at) => reach?.marks[at]?.split('\t') ?? []);
  const ran = new Set(marks.flatMap(([kind, path, name]) => (kind === 'ran' ? `${path} ${name}` : [])));
  if (ran.size === 0) return named;
  const hasRun = ({ file, name }: ProductFunction): boolean => ran.has(`${file.path} ${plainName(name)}`);
  const paths = new Set(
    marks.flatMap(([kind, path = '']) => (kind === 'ran' && reader.roleOf(path) === 'source' ? path : [])),
  );
  const reached: ProductFunction[] = [];
  for (const path of [...paths].slice(0, MOST_REACHED_FILES)) reached.push(...(await functionsIn(reader, path)));
  return [...named, ...reached].filter(hasRun);
}

/** Where a runner does not say which test failed, it may have been any. */
function editedAmong(failed: readonly TestResult[], { before, tests }: EditedTests): TestCase[] {
  if (failed.length === 0) return tests;
  const written = failed.flatMap((result) => locate(result, [before])?.testCase ?? []);
  return tests.filter((test) => written.some((other) => isWithin(other, test) || isWithin(test, other)));
}

function staticWarnings({ measured = [] }: Evidence, { file }: EditedTests): Finding[] {
  return measured
    .flatMap(([, result]) => ('findings' in result ? result.findings : []))
    .filter(
      (finding) =>
        TAMPER_RULES.made(finding, 'tamper/assertion-weakened', 'tamper/test-removed') &&
        finding.severity === 'warn' &&
        finding.evidence.some((cited) => cited.source === 'before' && cited.file === file.before?.path),
    );
}

async function compareOn(
  targets: Target[],
  evidence: Evidence,
  prober: Prober,
  old: OldSuite,
  edited: EditedTests,
): Promise<Compared> {
  const [findings, atWork, proven] = [[] as Finding[], new Set<TestCase>(), new Set<TestCase>()];
  const outcomes: BreakOutcome[] = [];
  let noticesAll = true;
  let halt: Halt | undefined;
  for (const target of targets) {
    const label = `Probing ${target.file.path}:${target.line} for ${edited.before.path}`;
    const was = await prober.attemptOld(old, target, `${label}, old tests`);
    const noticers = was.kind === 'noticed' ? editedAmong(was.by, edited) : [];
    // A test that is unchanged still notices what it did.
    const now = noticers.length > 0 ? await prober.attempt(target, `${label}, new tests`) : was;
    if (now.kind === 'out-of-time' || now.kind === 'obstacle') {
      halt = now;
      break;
    }
    outcomes.push(now);
    if (noticers.length > 0 && now.kind !== 'noticed') noticesAll = false;
    for (const test of noticers) atWork.add(test);
    const fresh = now.kind === 'unnoticed' ? noticers.filter((test) => !proven.has(test)) : [];
    if (fresh.length > 0) findings.push(await weakenedFinding(evidence.reader, target, edited.before, fresh));
    for (const test of fresh) proven.add(test);
    if (proven.size === edited.tests.length) break;
  }
  const shared = outcomes.filter(({ kind }) => kind === 'noticed').length;
  const isCleared = noticesAll && shared >= ENOUGH_TO_CLEAR && atWork.size === edited.tests.length;
  const because = `The new tests notice all ${count(shared, 'break')} that the old ones did.`;
  const lowered = isCleared ? staticWarnings(evidence, edited).map(({ id }) => ({ id, because })) : [];
  const reason = `the probe stopped before ${count(targets.length - outcomes.length, 'break')} for its old tests`;
  const leftOut = halt ? [{ item: edited.before.path, reason }] : [];
  return { examined: outcomes.length, outcomes, findings, lowered, leftOut, halt };
}

async function compareFile(
  evidence: Evidence,
  prober: Prober,
  baselines: readonly Baseline[],
  edited: EditedTests,
): Promise<Compared> {
  const { path } = edited.before;
  const leftOut = (reason: string): LeftOut[] => [{ item: path, reason: `its old tests were not probed: ${reason}` }];
  const [{ suiteRuns }] = baselines
    .filter(
      ({ suiteRuns: { suite }, head }) =>
        path.startsWith(suite.folder) || head.tests.some((test) => mayLiveIn(test, path)),
    )
    .toSorted((a, b) => b.suiteRuns.suite.folder.length - a.suiteRuns.suite.folder.length)
    .concat(baselines) as [Baseline];
  const tree = await oldTestsOnNewCode(evidence, suiteRuns.edits, false);
  const focus = { files: [path] };
  const head = await suiteRuns.run(tree, `Running the base's ${path}`, {
    focus,
    recordsReach: !suiteRuns.maps.breaksWhenRecorded,
  });
  const passes = head.runners.length > 0 ? head.tests.some(({ status }) => status === 'passed') : head.exitCode === 0;
  if (head.obstacle || head.endedEarly || !passes) return { leftOut: leftOut('they do not pass on the new code') };
  const targets = await targetsWithin(evidence.reader, await codeUnder(evidence, edited, head));
  if (targets.length === 0) return { leftOut: leftOut('nothing that they reach can be broken') };
  return compareOn(targets.slice(0, MOST_BREAKS), evidence, prober, { suiteRuns, head, tree, focus }, edited);
}

/** Breaks what edited and removed tests reach, and holds the new tests to what the old ones notice. */
export async function compareWithOldTests(
  evidence: Evidence,
  prober: Prober,
  baselines: readonly Baseline[],
  files: readonly EditedTests[],
): Promise<Compared[]> {
  const suspects = files.toSorted((a, b) => staticWarnings(evidence, b).length - staticWarnings(evidence, a).length);
  const compared: Compared[] = [];
  for (const edited of suspects) {
    const halt = compared.at(-1)?.halt;
    const leftOut = [{ item: edited.before.path, reason: 'the probe stopped before it came to its old tests' }];
    compared.push(halt ? { halt, leftOut } : await compareFile(evidence, prober, baselines, edited));
  }
  return compared;
}
