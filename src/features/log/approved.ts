import { commandLineOf } from '../../core/shell-quote.ts';
import type { Report } from '../../core/verdict.ts';
import type { Html } from '../../presentation/html/markup.ts';
import { command, html } from '../../presentation/html/markup.ts';
import { approvalOf } from '../../services/approvals/requests.ts';
import type { Bodies, Journal } from '../../services/journal/journal.ts';

/** A verdict is never rewritten, so what a person has approved since is laid over it. */
export function withLaterApprovals(journal: Journal, report: Report): { report: Report; isAllApproved: boolean } {
  const findings = report.findings.map((finding) => {
    const { id, sameAs = id, approval } = finding;
    const approvedAt = approval && !approval.approvedAt && approvalOf(journal, sameAs)?.time;
    return approvedAt ? { ...finding, next: undefined, approval: { ...approval, approvedAt } } : finding;
  });
  const blocks = findings.filter(({ severity }) => severity === 'block');
  const isAllApproved = blocks.length > 0 && blocks.every(({ approval }) => approval?.approvedAt);
  return { report: { ...report, findings }, isAllApproved };
}

/** Judges the same change in the same way. */
export const againCommand = ({ flags = [] }: Bodies['verdict']): string =>
  commandLineOf(['readback', 'verify', ...flags]);

export const approvedHtml = (next: string): Html =>
  html`<div class="card pad"><p><b>Approved.</b> Every finding that blocked this change has been approved since. For a verdict that counts that, run ${command(next)}</p></div>`;
