import type { Finding } from '../../core/finding.ts';
import type { Journal } from '../journal/journal.ts';
import { PROPOSAL_RULE, REQUEST_SECONDS } from './approval.ts';
import { approvalOf, codeOf, endOf, type FindingRequest, isAction, requestByCode } from './requests.ts';
import type { Signed } from './signed.ts';

const MOST_DRAFTS = 20;
const MOST_REQUESTS = 1000;

export function requestFor(journal: Journal, finding: Finding): FindingRequest {
  return journal.transaction(() => {
    const request = { code: codeOf(journal, finding.id), fingerprint: finding.id, finding };
    if (!requestByCode(journal, request.code)) journal.append('request', request.code, request);
    return request;
  });
}

/** A finding that a person has approved becomes a note. Every other block or warning gets a code to approve it by. */
export function withApproval(
  journal: Journal,
  finding: Finding,
  earlier: readonly Finding[],
  signatures: ReadonlyMap<string, Signed>,
): Finding {
  if (finding.severity === 'note') return finding;
  const subject = earlier.find(({ id }) => id === finding.sameAs) ?? finding;
  const { code } = requestFor(journal, subject);
  const signed = signatures.get(subject.id);
  const approvedAt = signed?.time ?? approvalOf(journal, subject.id)?.time;
  if (approvedAt)
    return { ...finding, severity: 'note', next: undefined, approval: { code, approvedAt, signedBy: signed?.by } };
  const doubt = signed && `Its signed approval does not count: ${signed.flaw}.`;
  return { ...finding, next: [finding.next, doubt].filter(Boolean).join(' ') || undefined, approval: { code } };
}

/** The contracts that grillings drafted lately, and that nobody has signed. */
export function waitingDrafts(journal: Journal): Finding[] {
  const oldest = new Date(Date.now() - REQUEST_SECONDS * 1000).toISOString();
  return journal
    .find({ kind: 'draft', limit: MOST_DRAFTS })
    .filter(({ id, key, time }) => time > oldest && journal.latest('draft', key)?.id === id)
    .flatMap(({ key, body }) => (approvalOf(journal, body.fingerprint) ? [] : { ...body.finding, file: key }));
}

export function waitingProposals(journal: Journal): Finding[] {
  return journal
    .find({ kind: 'request', limit: MOST_REQUESTS })
    .flatMap(({ body }) => (!isAction(body) && body.finding.rule === PROPOSAL_RULE ? body : []))
    .flatMap((body) => (approvalOf(journal, body.fingerprint) || endOf(journal, body.fingerprint) ? [] : body.finding));
}

/** The findings of this worktree's latest verdict that nobody has approved. */
export function waitingFindings(journal: Journal, worktree: string): Finding[] {
  const findings = journal.latest('verdict', worktree)?.body.findings ?? [];
  return findings.filter(
    ({ id, approval, sameAs }) => approval && !approval.signedBy && !sameAs && !approvalOf(journal, id),
  );
}
