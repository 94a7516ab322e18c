import type { Report } from '../../core/verdict.ts';
import { count, shorten } from '../../core/words.ts';
import { formatMarkdown } from '../../presentation/markdown.ts';
import { inline } from '../../presentation/markdown-text.ts';
import { approvalHint } from '../../presentation/outline.ts';
import type { Job } from './job.ts';

/** In bytes, with room to spare: GitHub takes 65,536 characters in a comment and 1 MiB in a summary. */
export const ROOM = { comment: 60_000, summary: 1_000_000 };

const SIGN =
  'If a finding is intended, a listed signer can run `readback verify` on the branch, brought up to date with its base, then `readback approve CODE --sign`, and commit the file.';

/** A code belongs to the runner's journal, which is gone when the job ends. */
export function withoutCodes(report: Report): Report {
  const findings = report.findings.map((each) => (each.approval?.approvedAt ? each : { ...each, approval: undefined }));
  return { ...report, findings };
}

/** Of all that a report quotes, only the repository's own lines: no prompt, and nothing that a command printed. */
function postable(report: Report): Report {
  return {
    ...report,
    findings: report.findings.map((finding) => ({
      ...finding,
      evidence: finding.evidence.filter(({ source }) => source === 'before' || source === 'after'),
    })),
    checks: report.checks.map((check) => ({
      ...check,
      items: undefined,
      unknown: check.unknown.map(({ reason, next }) => ({ reason, next })),
    })),
  };
}

/** Cuts between sections, so that no fence is left open. The worst findings come first. */
function fitted(markdown: string, room: number): string {
  const sections = markdown.trimEnd().split(/\n\n(?=### )/);
  let left = room;
  const kept = sections.filter((section) => {
    left -= Buffer.byteLength(section) + 2;
    return left >= 0;
  });
  const cut = sections.length - kept.length;
  return [...kept, ...(cut > 0 ? [`**${count(cut, 'more section')} did not fit.**`] : [])].join('\n\n');
}

/** The comment, or the job summary. */
export function formatPage({ report, fault, pullRequest, commit }: Job, runAddress: string, room: number): string {
  const body = report
    ? fitted(formatMarkdown(postable(withoutCodes(report))), room)
    : `## Readback: no verdict\n\n${inline(shorten(fault ?? 'Nothing was judged.', 2000))}`;
  const waits = report?.findings.some((finding) => !finding.approval?.approvedAt && approvalHint(finding));
  const tie = `For commit ${pullRequest?.head ?? commit}. [The job's log](${runAddress}) has the whole report.`;
  return `${[body, '---', ...(waits ? [SIGN] : []), tie].join('\n\n')}\n`;
}
