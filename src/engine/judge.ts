import type { Check, Evidence, Outcome, Results, Skipped } from '../checks/check.ts';
import { checks } from '../checks/index.ts';
import type { Finding } from '../core/finding.ts';
import type { Report } from '../core/verdict.ts';
import { count, duration } from '../core/words.ts';
import { approvalOf } from '../services/approvals/requests.ts';
import type { SandboxRunner } from '../services/sandbox/command-run.ts';
import { SETTINGS_FILE, type Settings } from '../services/settings/settings.ts';
import { applyLevels } from '../services/settings/severities.ts';
import { changeOutcome } from './change-outcome.ts';
import type { ModelsRequest } from './judge-models.ts';
import type { OpenChange } from './open-change.ts';
import { type SandboxOptions, withSandbox } from './open-sandbox.ts';
import { replaceFollowedAdvice } from './pending-advice.ts';
import type { Recording } from './record-verdict.ts';
import { recordVerdict } from './record-verdict.ts';

/** All that may differ between `verify`, `run` and the stop gate. */
export interface JudgeOptions extends SandboxOptions, ModelsRequest, Recording {
  /** What the checks get besides the change and its rules. */
  evidence?: Pick<
    Evidence,
    | 'transcript'
    | 'description'
    | 'ask'
    | 'affected'
    | 'probe'
    | 'handIn'
    | 'liveMessage'
    | 'startedAt'
    | 'isTurn'
    | 'isPush'
  >;
  /** The checks that may run the project's code. The default is all; those that may not are reported as skipped. */
  mayRun?: readonly string[];
  /** What is reported in place of running a check, by its id. */
  standIns?: Record<string, Outcome | Skipped | undefined>;
  /** For each command and for the models, all of which end by the deadline. `advice` is for when it runs out. */
  budget?: { seconds: number; deadline: number; advice: string };
  /** No model is asked about a change that is blocked already. */
  sparesModels?: boolean;
  /** The caller chose the change, so it is no `unknown` that it is empty or that the disk has moved on. */
  isChangeGiven?: boolean;
  /** Narrows a check's findings to those that the change answers for. */
  ownFindings?(findings: Finding[]): Promise<Finding[]>;
  hidesSkipped?: boolean;
}

function withLevels(result: Outcome | Skipped, { rules }: Settings): Outcome | Skipped {
  if ('skipped' in result) return result;
  const findings = applyLevels(result.findings, rules);
  const dropped = result.findings.length - findings.length;
  const said = dropped > 0 ? [`${count(dropped, 'finding')} switched off by \`rules\` in ${SETTINGS_FILE}`] : [];
  return { ...result, findings, details: [...(result.details ?? []), ...said] };
}

const findingsIn = (results: Results): Finding[] =>
  results.flatMap(([, result]) => ('findings' in result ? result.findings : []));

function lowerWarnings(earlier: Results, { lowered = [] }: Outcome): void {
  for (const { id, because } of lowered)
    for (const finding of findingsIn(earlier).filter((each) => each.id === id))
      Object.assign(finding, { severity: 'note', message: `${finding.message} ${because}`, next: undefined });
}

/** Judges a change with every check that applies, and records the verdict. */
export async function judgeChange(
  opened: OpenChange,
  options: JudgeOptions,
): Promise<{ report: Report; results: Results }> {
  const { project, taken, reader, rules, working } = opened;
  const { signal, mayRun, budget } = options;
  const secondsLeft = budget && (() => Math.min(budget.seconds, Math.max(1, (budget.deadline - Date.now()) / 1000)));
  const evidence: Evidence = { change: taken.change, reader, isCommitNamed: !working, ...rules, ...options.evidence };
  const overrun = new AbortController();
  // A seat that cannot be opened is told of before the tests have been waited for.
  if (options.witness || options.review)
    evidence.models = await (await import('./judge-models.ts')).openJudgeModels(project, evidence, {
      ...options,
      signal: budget ? AbortSignal.any([overrun.signal, ...(signal ? [signal] : [])]) : signal,
    });
  const results: Results = [];

  async function run(check: Check, sandbox: SandboxRunner | undefined): Promise<Results> {
    signal?.throwIfAborted();
    const standIn = options.standIns?.[check.id];
    if (standIn) return [[check.id, standIn]];
    const oldTests = results.flatMap(([, earlier]) => ('oldTests' in earlier && earlier.oldTests) || []);
    const own = { sandbox: mayRun?.includes(check.id) === false ? undefined : sandbox, oldTests, measured: results };
    const result = await check.run({ ...evidence, ...own });
    if (!result || (options.hidesSkipped && 'skipped' in result)) return [];
    if (options.ownFindings && 'findings' in result && result.findings.length > 0)
      result.findings = await options.ownFindings(result.findings);
    if ('findings' in result) lowerWarnings(results, result);
    return [[check.id, withLevels(result, rules.settings)]];
  }

  async function ask(check: Check, sandbox: SandboxRunner | undefined): Promise<Results> {
    const seconds = secondsLeft?.() ?? 0;
    const timer = budget && setTimeout(() => overrun.abort(), seconds * 1000);
    try {
      return await run(check, sandbox);
    } catch (error) {
      if (!budget || !overrun.signal.aborted) throw error;
      const reason = `The ${check.id} gave no answer within ${duration(seconds)}.`;
      return [
        [check.id, { summary: 'no answer', examined: 0, findings: [], unknown: [{ reason, next: budget.advice }] }],
      ];
    } finally {
      clearTimeout(timer);
    }
  }

  async function runAll(sandbox?: SandboxRunner): Promise<void> {
    await reader.settleRoles();
    const applying = checks.filter(
      ({ id, needsNoChange, readsPushed }) =>
        needsNoChange ||
        (readsPushed && options.evidence?.isPush) ||
        options.standIns?.[id] ||
        taken.change.files.length > 0,
    );
    for (const check of applying) if (!check.asksModel) results.push(...(await run(check, sandbox)));
    const blocks = ({ id, sameAs, severity }: Finding): boolean =>
      severity === 'block' && !approvalOf(project.journal(), sameAs ?? id);
    const asked = options.sparesModels && findingsIn(results).some(blocks) ? [] : applying;
    results.push(...(await Promise.all(asked.flatMap((check) => (check.asksModel ? ask(check, sandbox) : [])))).flat());
    replaceFollowedAdvice(results, rules);
  }

  await (mayRun?.length === 0 ? runAll() : withSandbox(opened, { ...options, secondsLeft }, runAll));
  const moving = options.isChangeGiven ? undefined : working?.hasMovedFrom(taken.change.tree);
  // Opened while git looks at the files.
  const [hasMoved = false] = await Promise.all([moving, Promise.resolve().then(project.journal)]);
  signal?.throwIfAborted();
  const change = changeOutcome(taken, results, hasMoved);
  results.unshift(['change', options.isChangeGiven ? { ...change, unknown: [] } : change]);
  const masked = await reader.masker.maskRecord(results);
  return { report: await recordVerdict(opened, masked, hasMoved, options), results: masked };
}
