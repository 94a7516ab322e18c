import { fingerprint } from '../../../core/fingerprint.ts';
import { proposalFinding } from '../person.ts';
import { blocksOf, nextRunStep } from '../protocol/protocol.ts';
import type { RunEvent, RunSpec, RunState } from '../protocol/run.ts';

/** What a person may sign now, each with what follows from it. The submitter and the judge work it out alike. */
export function signable(spec: RunSpec, state: RunState): Map<string, RunEvent> {
  const step = nextRunStep(spec, state);
  const last = state.attempts.at(-1);
  if (step.type === 'answer')
    return new Map([[proposalFinding(spec, state, step.proposal).id, { type: 'answer', isApproved: true }]]);
  if (step.type === 'approve' && last?.judgement) {
    const subject = fingerprint('merge', spec.id, spec.branch, last.work.commit, last.judgement.verdict.tree);
    return new Map([[subject, { type: 'approve', code: 'signed' }]]);
  }
  const blocks = step.type === 'end' && step.ending === 'rejected' && last ? blocksOf(last) : [];
  return new Map(blocks.map(({ id }) => [id, { type: 'retry' }]));
}
