import type { Entry, Journal } from '../../services/journal/journal.ts';
import type { Job } from '../../services/settings/job.ts';
import { overdueOf } from './due.ts';
import type { JobSettings } from './settings.ts';
import type { Broken } from './standing.ts';
import { brokenOf, brokenSentence, byStart, causeOf, UNUSUAL_RUNS, unusualRuns } from './standing.ts';

export interface JobHistory {
  name: string;
  definition?: Job;
  isDismissed: boolean;
  /** Newest first. */
  runs: Entry<'watch'>[];
  /** What is overdue, in a sentence. */
  overdue?: string;
  broken?: Broken;
  /** How many runs in a row had an unusual output, once that is more than a quiet day. */
  unusual?: number;
}

/** What is wrong with a job now, if anything. */
export function troubleOf({ runs: [last], overdue, broken, unusual }: JobHistory): string {
  const cause = last && !(overdue && last.body.mode === 'due') && causeOf(last.body);
  const lasted = broken ? brokenSentence(broken) : unusual && `Unusual for ${unusual} runs.`;
  return [overdue, cause, lasted].filter(Boolean).join(' ');
}

/** Those with a schedule in the settings that no run has recorded, as when cron never got their line. */
export const neverRunOf = (journal: Journal, { jobs }: JobSettings): string[] =>
  Object.keys(jobs).filter((name) => jobs[name]?.schedule && !journal.latest('job', name));

export function readJobs(journal: Journal, runs: number): JobHistory[] {
  return [...new Set([...journal.keysOf('watch'), ...journal.keysOf('job')])].sort().map((name) => {
    const { definition, isDismissed = false } = journal.latest('job', name)?.body ?? {};
    const unusual = isDismissed ? 0 : unusualRuns(journal, name);
    return {
      name,
      definition,
      isDismissed,
      runs: byStart(journal.find({ kind: 'watch', key: name, limit: runs })),
      ...(!isDismissed && { overdue: overdueOf(journal, name), broken: brokenOf(journal, name) }),
      unusual: unusual >= UNUSUAL_RUNS ? unusual : undefined,
    };
  });
}
