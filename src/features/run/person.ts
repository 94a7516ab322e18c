import type { Proposal } from '../../agents/worker/work.ts';
import { ReadbackError } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { count, listOf, shortId } from '../../core/words.ts';
import { Masker } from '../../platform/secrets/masker.ts';
import { type Attempt, pendingAction, settleAction } from '../../services/approvals/actions.ts';
import { PROPOSAL_RULE, RUN_ASKER } from '../../services/approvals/approval.ts';
import { requestFor } from '../../services/approvals/findings.ts';
import { approvalOf, endRequest, type Request } from '../../services/approvals/requests.ts';
import type { Journal } from '../../services/journal/journal.ts';
import { rulesOf } from './pinned.ts';
import { mayRetry } from './protocol/protocol.ts';
import type { RunEvent, RunSpec, RunState } from './protocol/run.ts';
import { RUN_RULES, type RunRule } from './rules.ts';
import type { StoredRun } from './store.ts';

export function proposalFinding({ id }: RunSpec, state: RunState, { what, paths }: Proposal): Finding {
  const where = paths.length > 0 ? ` It could then change ${paths.join(', ')}.` : '';
  const message = `The worker of ${id} proposes: ${what}${where}`;
  const subject = [id, state.attempts.length, message];
  return RUN_RULES.finding({ rule: PROPOSAL_RULE, message, subject });
}

function mergeAttempt(spec: RunSpec, { attempts }: RunState): Attempt {
  const { id, branch, checkout } = spec;
  const { tree = '', files = [] } = attempts.at(-1)?.work ?? {};
  const says = `puts the verified tree ${shortId(tree)}, which changes ${count(files.length, 'file')}, on ${branch}`;
  const loss = {
    rule: 'run/merge' satisfies RunRule,
    says,
    details: [listOf(files, 8)],
    state: tree && fingerprint(tree, branch),
    about: [],
  };
  return {
    asker: { agent: RUN_ASKER, conversation: id },
    identity: 'merge',
    action: { what: `merge ${id}`, folder: checkout, losses: [loss], reviews: [] },
    expiresSeconds: rulesOf(spec).settings.approvals.expiresSeconds,
    hasBrokenSince: () => false,
  };
}

/** Takes the step if the person has said yes, and otherwise gives the request that waits for them. */
export function askPerson(journal: Journal, run: StoredRun): Request | undefined {
  return journal.transaction(() => {
    run.catchUp();
    const { spec, state, next } = run;
    if (next.type === 'answer') {
      const request = requestFor(journal, proposalFinding(spec, state, next.proposal));
      if (!approvalOf(journal, request.fingerprint)) return request;
      run.save({ type: 'answer', isApproved: true });
    } else if (next.type === 'approve') {
      const settled = settleAction(journal, mergeAttempt(spec, state));
      if (settled.is === 'unreadable') throw new Error(`${spec.id} has no verified tree.`);
      if (settled.is === 'waiting') return settled.request;
      run.save({ type: 'approve', code: settled.request.code });
    }
    return undefined;
  });
}

/** The request that a run waits on, answered or not. Unlike `askPerson` it uses no approval up. */
export function openRequest(journal: Journal, { spec, state, next }: StoredRun): Request | undefined {
  if (next.type === 'answer') return requestFor(journal, proposalFinding(spec, state, next.proposal));
  return next.type === 'approve' ? pendingAction(journal, mergeAttempt(spec, state)) : undefined;
}

/** A no to a proposal, or verified work that goes back. Gives the event, for whoever drives the run. */
export async function declined(
  journal: Journal,
  run: StoredRun,
  words: string,
  isFromPerson: boolean,
): Promise<RunEvent> {
  const { next, spec } = run;
  const text = await new Masker(process.env).mask(words.trim());
  if (next.type !== 'answer' && next.type !== 'approve')
    throw new ReadbackError(
      `${spec.id} has no proposal, and no verified work to send back. \`readback run --list ${spec.id}\` says what you can do.`,
    );
  if (next.type === 'approve' && text === '')
    throw new ReadbackError(
      `Say what the worker should do, or reject the work with \`readback run --cancel ${spec.id}\`.`,
    );
  const request = openRequest(journal, run);
  if (request) endRequest(journal, request, 'revoked');
  return next.type === 'approve'
    ? { type: 'send-back', text, isFromPerson }
    : { type: 'answer', isApproved: false, text: text || undefined, isFromPerson };
}

/** Rejected work is judged again only when a person has since approved something that blocked it. */
export function isWorthRetrying(journal: Journal, { next, state }: StoredRun): boolean {
  if (next.type !== 'end' || !mayRetry(next.ending) || state.isCleaned) return false;
  const findings = state.attempts.at(-1)?.judgement?.verdict.findings ?? [];
  return (
    next.ending !== 'rejected' || findings.some(({ id, severity }) => severity === 'block' && approvalOf(journal, id))
  );
}
