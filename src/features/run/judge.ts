import type { HandIn } from '../../agents/worker/work.ts';
import type { Evidence } from '../../checks/check.ts';
import { SCOPE_RULES } from '../../checks/scope/rules.ts';
import type { Report } from '../../core/verdict.ts';
import { type JudgeOptions, judgeChange } from '../../engine/judge.ts';
import { withOpenChange } from '../../engine/open-change.ts';

import { rulesOf, type StepContext, sandboxOptionsOf } from './pinned.ts';
import type { Judgement, RunSpec, RunState } from './protocol/run.ts';

/** The task, and what the person has said since. Words that an agent could have sent are not among them. */
function wordsOfPerson(spec: RunSpec, { attempts }: RunState): Evidence['ask'] {
  const since = attempts.flatMap(({ answer, sentBack }) => [
    ...(answer?.isApproved ? [{ agent: answer.proposal.what }, 'Yes, do that.'] : []),
    ...[answer, sentBack].flatMap((said) => (said?.isFromPerson && said.text) || []),
  ]);
  return since.length > 0 ? [rulesOf(spec).contract.task ?? '', ...since] : undefined;
}

/** With a hand-in it is the worker's attempt, which models may judge too. Without, it is the merged result. */
export function judgeCommit(
  { project, signal, onLive }: StepContext,
  spec: RunSpec,
  state: RunState,
  refs: { base: string; head: string },
  handIn?: HandIn,
  affected?: boolean,
): Promise<Report> {
  const { witness, review, worker } = spec;
  const options: JudgeOptions = {
    ...sandboxOptionsOf(spec),
    ...(handIn && !affected && { witness, review, worker }),
    evidence: { handIn, affected, ask: wordsOfPerson(spec, state) },
    records: ({ verdict }) => !affected || verdict === 'block',
    sparesModels: true,
    isChangeGiven: true,
    journalKey: `run ${spec.id}`,
    signal,
    onProgress: (text) => onLive({ kind: 'step', text }),
  };
  return withOpenChange(project, async (opened) => (await judgeChange(opened, options)).report, {
    ...refs,
    baseReason: handIn ? 'pinned when the run began' : `${spec.branch}, which has moved`,
    pinned: rulesOf(spec, state),
  });
}

export async function judgeAttempt(context: StepContext, spec: RunSpec, state: RunState): Promise<Judgement> {
  const work = state.attempts.at(-1)?.work;
  if (!work) throw new Error('There is no attempt to judge.');
  const refs = { base: spec.base, head: work.commit };
  // A part of the tests is enough to send a worker back. Only all of them lead to the gate.
  const quick = state.attempts.length > 1 ? await judgeCommit(context, spec, state, refs, work, true) : undefined;
  const verdict = quick?.verdict === 'block' ? quick : await judgeCommit(context, spec, state, refs, work);
  const yellow = verdict.findings.filter(
    (each) => SCOPE_RULES.made(each, 'scope/yellow-zone') && each.severity === 'warn',
  );
  const waits = rulesOf(spec).contract.initiative === 'object';
  return { worker: spec.worker, verdict, unproposed: waits ? yellow.flatMap(({ file }) => file ?? []) : [] };
}
