import type { Finding } from '../../core/finding.ts';
import type { Unknown } from '../../core/verdict.ts';
import { count, duration } from '../../core/words.ts';
import type { SandboxRunner } from '../../services/sandbox/command-run.ts';
import { SETTINGS_FILE } from '../../services/settings/settings.ts';
import { type Check, type Evidence, mergeOutcomes, type Outcome, type Skipped, STATIC_ONLY } from '../check.ts';
import { editedTests } from '../tests/edited-tests.ts';
import { withStatus } from '../tests/results.ts';
import { SuiteRuns } from '../tests/suite-runs.ts';
import { planSuites, testablePaths } from '../tests/suites.ts';
import { sortEdits } from '../tests/test-edits.ts';
import { type Baseline, takeBaseline } from './baseline.ts';
import { unnoticedFinding } from './findings.ts';
import { compareWithOldTests } from './old-tests.ts';
import type { BreakOutcome } from './outcome.ts';
import { type Halt, Prober } from './prober.ts';
import { PROBE_RULES } from './rules.ts';
import { findTargets, type Target } from './targets.ts';

/** Of the budget, where changed lines wait for their turn too. */
const SHARE_OF_OLD_TESTS = 0.5;

const WORDS: Record<BreakOutcome['kind'], string> = {
  noticed: 'noticed',
  unnoticed: 'unnoticed',
  'does-not-compile': 'did not compile',
  'timed-out': 'timed out',
};

function summarise(outcomes: readonly BreakOutcome[], possible: number): string {
  const tally = Object.entries(WORDS).flatMap(([wanted, words]) => {
    const amount = outcomes.filter(({ kind }) => kind === wanted).length;
    return amount > 0 ? `${amount} ${words}` : [];
  });
  return `tried ${outcomes.length} of ${count(possible, 'possible break')}${tally.length > 0 ? `: ${tally.join(', ')}` : ''}`;
}

function doubtsAbout(outcomes: readonly BreakOutcome[], halt: Halt | undefined, budget: string): Unknown[] {
  if (halt?.kind === 'obstacle') return [halt.unknown];
  if (outcomes.some(({ kind }) => kind === 'noticed' || kind === 'unnoticed')) return [];
  return [
    halt
      ? {
          reason: `The budget of ${budget} ran out before the tests had judged any break.`,
          next: `Raise it in ${SETTINGS_FILE}, such as \`probe: { budget: 10m }\`.`,
        }
      : {
          reason: 'The tests judged no break: each one timed out, or was rejected before they ran.',
          next: `If the test command also lints, move that from \`tests\` to \`commands\` in ${SETTINGS_FILE}.`,
        },
  ];
}

async function tryBreaks(
  evidence: Evidence,
  prober: Prober,
  baselines: Baseline[],
  targets: Target[],
): Promise<Outcome> {
  const outcomes: BreakOutcome[] = [];
  const findings: Finding[] = [];
  let halt: Halt | undefined;
  for (const target of targets) {
    const label = `Probing ${target.file.path}:${target.line} (${outcomes.length + 1} of ${targets.length})`;
    const result = await prober.attempt(target, label);
    if (result.kind === 'out-of-time' || result.kind === 'obstacle') {
      halt = result;
      break;
    }
    outcomes.push(result);
    if (result.kind === 'unnoticed') findings.push(await unnoticedFinding(evidence.reader, target));
  }
  const budget = duration(evidence.settings.probeSeconds);
  const failing = baselines.flatMap(({ head }) => withStatus(head.byId, 'failed')).length;
  const untried = count(targets.length - outcomes.length, 'break');
  return {
    summary: summarise(outcomes, targets.length),
    examined: outcomes.length,
    findings: findings.sort(
      (a, b) => (a.file ?? '').localeCompare(b.file ?? '', 'en') || (a.line ?? 0) - (b.line ?? 0),
    ),
    details: failing > 0 ? [`not counting ${count(failing, 'test')} that already failed`] : [],
    leftOut: halt?.kind === 'out-of-time' ? [{ item: untried, reason: `beyond the probe's budget of ${budget}` }] : [],
    unknown: doubtsAbout(outcomes, halt, budget),
  };
}

async function probe(evidence: Evidence, sandbox: SandboxRunner): Promise<Outcome | Skipped> {
  const paths = await testablePaths(evidence);
  if (paths.length === 0) return { skipped: 'only prose changed' };
  const { suites, uncovered } = await planSuites(evidence, paths);
  if (suites.length === 0) return { skipped: 'there is no test command' };
  const edits = await sortEdits(evidence, suites);
  const covered = edits.source.filter(({ path }) => !uncovered.includes(path));
  const { targets, leftOut } = await findTargets(evidence.reader, covered);
  const edited = await editedTests(evidence.reader, edits);
  if (targets.length + edited.length === 0) return { skipped: 'no changed source line has anything to break', leftOut };
  const baselines: Baseline[] = [];
  for (const suite of suites) {
    const baseline = await takeBaseline(new SuiteRuns(evidence, sandbox, suite, edits), suite.onBase);
    if ('reason' in baseline) return mergeOutcomes(summarise([], targets.length), [{ leftOut, unknown: [baseline] }]);
    baselines.push(baseline);
  }
  const prober = new Prober(evidence, baselines);
  prober.share = targets.length > 0 ? SHARE_OF_OLD_TESTS : 1;
  const compared = await compareWithOldTests(evidence, prober, baselines, edited);
  prober.share = 1;
  const halt = compared.at(-1)?.halt;
  const old = mergeOutcomes('', [...compared, { leftOut, unknown: halt?.kind === 'obstacle' ? [halt.unknown] : [] }]);
  const said = old.examined > 0 ? [`compared old and new tests on ${count(old.examined, 'break')}`] : [];
  if (targets.length === 0) {
    const outcomes = compared.flatMap((each) => each.outcomes ?? []);
    if (outcomes.length === 0 && !halt) return { skipped: 'nothing can be broken', leftOut: old.leftOut };
    const unknown = doubtsAbout(outcomes, halt, duration(evidence.settings.probeSeconds));
    return { ...old, summary: said[0] ?? 'no break was tried', unknown };
  }
  const outcome = await tryBreaks(evidence, prober, baselines, targets);
  const proven = new Set(old.findings.map(({ file, line }) => `${file}:${line}`));
  outcome.findings = outcome.findings.filter(({ file, line }) => !proven.has(`${file}:${line}`));
  return mergeOutcomes([outcome.summary, ...said].join('; '), [outcome, old]);
}

export const probeCheck: Check = {
  id: 'probe',
  rules: PROBE_RULES,
  // It plants faults itself.
  drill: null,
  async run(evidence) {
    if (!evidence.probe) return undefined;
    if (!evidence.sandbox) return STATIC_ONLY;
    if (evidence.settings.tests === false) return { skipped: `${SETTINGS_FILE} says that the project has no tests` };
    return probe(evidence, evidence.sandbox);
  },
};
