import type { Entry, Journal } from '../../services/journal/journal.ts';
import type { Job } from '../../services/settings/job.ts';
import { overdueOf } from './due.ts';
import type { Broken } from './standing.ts';
import { brokenOf, byStart } from './standing.ts';

export interface JobHistory {
  name: string;
  definition?: Job;
  isDismissed: boolean;
  /** Newest first. */
  runs: Entry<'watch'>[];
  /** What is overdue, in a sentence. */
  overdue?: string;
  broken?: Broken;
}

export function readJobs(journal: Journal, runs: number): JobHistory[] {
  return [...new Set([...journal.keysOf('watch'), ...journal.keysOf('job')])].sort().map((name) => {
    const { definition, isDismissed = false } = journal.latest('job', name)?.body ?? {};
    return {
      name,
      definition,
      isDismissed,
      runs: byStart(journal.find({ kind: 'watch', key: name, limit: runs })),
      ...(!isDismissed && { overdue: overdueOf(journal, name), broken: brokenOf(journal, name) }),
    };
  });
}
