import type { Journal } from '../adapters/journal/journal.ts';
import { type ApprovalRequest, codeFor } from '../core/approval.ts';
import { ReadbackError } from '../core/errors.ts';
import type { Finding } from '../core/finding.ts';
import type { Report } from '../core/verdict.ts';

export interface FindingRequest extends ApprovalRequest {
  finding: Finding;
}

export interface Approval extends ApprovalRequest {
  by: string;
  rule: string;
  message: string;
}

export function approvedAt(journal: Journal, subject: string): string | undefined {
  return journal.latest<Approval>('approval', subject)?.time;
}

function requestApproval(journal: Journal, finding: Finding): string {
  const holderOf = (code: string): string | undefined =>
    journal.latest<FindingRequest>('request', code)?.body.fingerprint;
  const code = codeFor(finding.id, (candidate) => ![undefined, finding.id].includes(holderOf(candidate)));
  if (!holderOf(code)) journal.append<FindingRequest>('request', code, { code, fingerprint: finding.id, finding });
  return code;
}

/** A finding that a person has approved becomes a note. Every other block or warning gets a code to approve it by. */
export function withApproval(journal: Journal, finding: Finding, earlier: readonly Finding[]): Finding {
  if (finding.severity === 'note') return finding;
  const subject = earlier.find(({ id }) => id === finding.sameAs) ?? finding;
  const code = requestApproval(journal, subject);
  const time = approvedAt(journal, subject.id);
  return time
    ? { ...finding, severity: 'note', next: undefined, approval: { code, approvedAt: time } }
    : { ...finding, approval: { code } };
}

/** The findings of this worktree's latest verdict that nobody has approved. */
export function waitingFindings(journal: Journal, worktree: string): Finding[] {
  const findings = journal.latest<Report>('verdict', worktree)?.body.findings ?? [];
  return findings.filter(({ id, approval, sameAs }) => approval && !sameAs && !approvedAt(journal, id));
}

export function findRequest(journal: Journal, code: string): FindingRequest {
  const request = journal.latest<FindingRequest>('request', code.trim().toLowerCase())?.body;
  if (!request)
    throw new ReadbackError(
      `Nothing in this repository has the code "${code}". Run \`readback approve\` to list what waits.`,
    );
  return request;
}

/** Only for a caller that has had the person's yes at a terminal. */
export function recordApproval(journal: Journal, { code, fingerprint, finding }: FindingRequest): void {
  const by = process.env.USER ?? process.env.LOGNAME ?? `uid ${process.getuid?.()}`;
  journal.append<Approval>('approval', fingerprint, {
    code,
    fingerprint,
    by,
    rule: finding.rule,
    message: finding.message,
  });
}
