import type { HandIn } from '../../agents/worker/work.ts';
import type { Results } from '../../checks/check.ts';
import type { Report } from '../../core/verdict.ts';
import { changeOutcome } from '../../engine/change-outcome.ts';
import { recordVerdict, runChecks } from '../../engine/judge.ts';
import { openSandbox } from '../../engine/open-sandbox.ts';
import { approvalOf } from '../../services/approvals/requests.ts';
import { rulesOf, type StepContext, sandboxOptionsOf, withCommits } from './pinned.ts';
import type { Judgement, RunSpec, RunState } from './protocol/run.ts';

/** With a hand-in it is the worker's attempt, which models may judge too. Without, it is the merged result. */
export function judgeCommit(
  { project, signal, onLive }: StepContext,
  spec: RunSpec,
  state: RunState,
  refs: { base: string; head: string },
  handIn?: HandIn,
): Promise<Report> {
  const { settings, contract } = rulesOf(spec, state);
  const onProgress = (text: string): void => onLive({ kind: 'step', text });
  return withCommits(project, settings, refs, async (opened) => {
    const { taken, reader } = opened;
    const change = {
      ...taken.change,
      baseReason: handIn ? 'pinned when the run began' : `${spec.branch}, which has moved`,
    };
    const evidence = { change, reader, settings, contract, handIn, rulesEdits: [] };
    const { witness, review, worker } = spec;
    const models =
      handIn && (witness || review)
        ? await (await import('../../engine/judge-models.ts')).openJudgeModels(project, evidence, {
            witness,
            review,
            worker,
            signal,
            onProgress,
          })
        : undefined;
    const isWorthAsking = (results: Results): boolean =>
      results
        .flatMap(([, result]) => ('findings' in result ? result.findings : []))
        .every(({ id, sameAs, severity }) => severity !== 'block' || approvalOf(project.journal(), sameAs ?? id));
    const sandbox = await openSandbox(opened, { signal, onProgress, ...sandboxOptionsOf(spec) });
    let results: Results | undefined;
    try {
      results = await runChecks({ ...evidence, sandbox, models }, signal, isWorthAsking);
    } finally {
      sandbox.close(results !== undefined && !reader.masker.hasFound);
    }
    signal?.throwIfAborted();
    results.unshift(['change', { ...changeOutcome(taken, results, false), unknown: [] }]);
    return recordVerdict(project, { change, reader, signers: {} }, results, false, `run ${spec.id}`);
  });
}

export async function judgeAttempt(context: StepContext, spec: RunSpec, state: RunState): Promise<Judgement> {
  const work = state.attempts.at(-1)?.work;
  if (!work) throw new Error('There is no attempt to judge.');
  const verdict = await judgeCommit(context, spec, state, { base: spec.base, head: work.commit }, work);
  const yellow = verdict.findings.filter(({ rule, severity }) => rule === 'scope/yellow-zone' && severity === 'warn');
  const waits = rulesOf(spec).contract.initiative === 'object';
  return { worker: spec.worker, verdict, unproposed: waits ? yellow.flatMap(({ file }) => file ?? []) : [] };
}
