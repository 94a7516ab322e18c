import type { Results } from '../../checks/check.ts';
import type { HandIn, Judgement, RunSpec, RunState } from '../../core/run/run.ts';
import type { Report } from '../../core/verdict.ts';
import { approvalOf } from '../approvals/requests.ts';
import { changeOutcome } from '../change-outcome.ts';
import { recordVerdict, runChecks } from '../judge.ts';
import { openWorkbench } from '../open-workbench.ts';
import { benchFor, rulesOf, type Site, withCommits } from './pinned.ts';

/** With a hand-in it is the worker's attempt, which models may judge too. Without, it is the merged result. */
export function judgeCommit(
  { project, signal, onLive }: Site,
  spec: RunSpec,
  state: RunState,
  refs: { base: string; head: string },
  handIn?: HandIn,
): Promise<Report> {
  const { settings, contract } = rulesOf(spec, state);
  const onProgress = (text: string): void => onLive({ kind: 'step', text });
  return withCommits(project, settings, refs, async (ground) => {
    const { taken, reader } = ground;
    const change = {
      ...taken.change,
      baseReason: handIn ? 'pinned when the run began' : `${spec.branch}, which has moved`,
    };
    const evidence = { change, reader, settings, contract, handIn, rulesEdits: [] };
    const { witness, review, worker } = spec;
    const panel =
      handIn && (witness || review)
        ? await (await import('../panel.ts')).openPanel(project, evidence, {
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
    const workbench = await openWorkbench(ground, { signal, onProgress, ...benchFor(spec) });
    let results: Results | undefined;
    try {
      results = await runChecks({ ...evidence, workbench, panel }, signal, isWorthAsking);
    } finally {
      workbench.close(results !== undefined && !reader.masker.hasFound);
    }
    signal?.throwIfAborted();
    results.unshift(['change', { ...changeOutcome(taken, results, false), unknown: [] }]);
    return recordVerdict(project, { change, reader, signers: {} }, results, false, `run ${spec.id}`);
  });
}

export async function judgeAttempt(site: Site, spec: RunSpec, state: RunState): Promise<Judgement> {
  const work = state.attempts.at(-1)?.work;
  if (!work) throw new Error('There is no attempt to judge.');
  const verdict = await judgeCommit(site, spec, state, { base: spec.base, head: work.commit }, work);
  const yellow = verdict.findings.filter(({ rule, severity }) => rule === 'scope/yellow-zone' && severity === 'warn');
  const waits = rulesOf(spec).contract.initiative === 'object';
  return { worker: spec.worker, verdict, unproposed: waits ? yellow.flatMap(({ file }) => file ?? []) : [] };
}
