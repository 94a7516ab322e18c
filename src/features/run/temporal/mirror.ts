import type { Report } from '../../../core/verdict.ts';
import { git } from '../../../platform/git/git.ts';
import { requestFor } from '../../../services/approvals/findings.ts';
import { endRequest } from '../../../services/approvals/requests.ts';
import { expectSignature } from '../../../services/approvals/signed.ts';
import type { Journal } from '../../../services/journal/journal.ts';
import type { Project } from '../../../services/project.ts';
import { openRequest } from '../person.ts';
import { runRef } from '../pinned.ts';
import type { RunEvent } from '../protocol/run.ts';
import type { StoredRun } from '../store.ts';
import type { SharedGit } from './shared-git.ts';
import { signable } from './subjects.ts';

/** How many of the workflow's events the journal has. */
export const mirrored = ({ steps, state }: StoredRun): number => steps - Number(state.isCleaned);

/** The judge's codes mean nothing in this journal. */
function withOwnCodes(journal: Journal, verdict: Report): Report {
  const findings = verdict.findings.map((finding) =>
    finding.approval && !finding.approval.approvedAt && !finding.sameAs
      ? { ...finding, approval: { code: requestFor(journal, finding).code } }
      : finding,
  );
  return { ...verdict, findings };
}

function copyEvent(journal: Journal, run: StoredRun, event: RunEvent): void {
  const answered = openRequest(journal, run);
  if (answered)
    endRequest(
      journal,
      answered,
      event.type === 'approve' || (event.type === 'answer' && event.isApproved) ? 'used' : 'revoked',
    );
  const own = 'verdict' in event ? { ...event, verdict: withOwnCodes(journal, event.verdict) } : event;
  if ('verdict' in own) journal.append('verdict', `run ${run.spec.id}`, own.verdict);
  run.save(own);
}

/** Copies the events that follow the first `after` into the journal, and gives those that were new. */
export function mirror(journal: Journal, run: StoredRun, after: number, events: RunEvent[]): RunEvent[] {
  return journal.transaction(() => {
    run.catchUp();
    const news = events.slice(mirrored(run) - after);
    for (const event of news) copyEvent(journal, run, event);
    const isMerge = run.next.type === 'approve';
    for (const subject of signable(run.spec, run.state).keys())
      expectSignature(journal, isMerge ? `run ${run.spec.id}` : subject, subject);
    return news;
  });
}

/** So that the person can read the work before they sign. */
export async function fetchWork(
  { repository: { root } }: Project,
  shared: SharedGit,
  { spec, state }: StoredRun,
): Promise<void> {
  const commit = state.attempts.at(-1)?.work.commit;
  if (!commit || state.landed || state.isCleaned) return;
  await shared.receive(spec.id, commit);
  await git(root, ['update-ref', runRef(spec.id), commit]);
}
