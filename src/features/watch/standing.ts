import { RUNS_COMPARED } from '../../checks/outputs/history.ts';
import { ReadbackError } from '../../core/errors.ts';
import { count, listOf } from '../../core/words.ts';
import type { Entry, Journal } from '../../services/journal/journal.ts';
import type { ProjectOptions } from '../../services/project.ts';
import type { WatchReport } from '../../services/settings/job.ts';
import { SETTINGS_FILE } from '../../services/settings/settings.ts';
import { withJobContext } from './context.ts';

// How a job stands now, worked out from the journal whenever it is asked for.
const MOST_RUNS = 1000;

export interface Broken {
  since: string;
  /** Those that started. */
  runs: number;
}

export const isBroken = ({ verdict }: Pick<WatchReport, 'verdict'>): boolean =>
  verdict === 'block' || verdict === 'unknown';

/** A gap that was found later is no news about the present. */
export const byStart = (runs: Entry<'watch'>[]): Entry<'watch'>[] =>
  runs.toSorted((a, b) => b.body.startedAt.localeCompare(a.body.startedAt) || b.id - a.id);

/** The entries since the job last worked, newest first. */
export function brokenRuns(journal: Journal, name: string): Entry<'watch'>[] {
  const runs: Entry<'watch'>[] = [];
  for (const entry of journal.each({ kind: 'watch', key: name })) {
    if (!isBroken(entry.body)) return runs.filter(({ body }) => body.startedAt >= entry.body.startedAt);
    if (runs.push(entry) === MOST_RUNS) break;
  }
  return runs;
}

export function brokenOf(journal: Journal, name: string): Broken | undefined {
  const runs = byStart(brokenRuns(journal, name));
  const since = runs.at(-1)?.body.startedAt;
  return since ? { since, runs: runs.filter(({ body }) => body.mode !== 'due').length } : undefined;
}

/** One odd output may be a quiet day. */
export const UNUSUAL_RUNS = 2;

export const isUnusual = ({ carried }: WatchReport): boolean =>
  Object.values(carried?.shapes ?? {}).some(({ isOdd }) => isOdd);

/** How many of the latest runs in a row had an output unlike the job's earlier ones. */
export function unusualRuns(journal: Journal, name: string): number {
  const runs = journal.find({ kind: 'watch', key: name, limit: RUNS_COMPARED });
  const usual = runs.findIndex(({ body }) => !isUnusual(body));
  return usual < 0 ? runs.length : usual;
}

export const causeOf = ({ findings, unknown }: Pick<WatchReport, 'findings' | 'unknown'>): string | undefined =>
  findings.find(({ severity }) => severity !== 'note')?.message ?? unknown[0]?.reason;

export const brokenSentence = ({ since, runs }: Broken): string =>
  `Broken since ${since.slice(0, 16).replace('T', ' ')} UTC${runs > 0 ? `, for ${count(runs, 'run')}` : ''}.`;

/** Takes a retired or mistyped job out of the views, until it runs again. */
export function dismissJob(name: string, options: ProjectOptions): Promise<void> {
  return withJobContext(options, async ({ journal, settings }) => {
    const last = journal.latest('job', name)?.body;
    if (!last) {
      const known = journal.keysOf('job');
      const next = known.length > 0 ? `Name one of ${listOf(known, 20)}` : "Give -C the job's folder";
      throw new ReadbackError(`No job "${name}" has run here. ${next}.`);
    }
    if (Object.hasOwn(settings.jobs, name))
      throw new ReadbackError(`${SETTINGS_FILE} still describes the job "${name}". Take it out there first.`);
    if (!last.isDismissed) journal.append('job', name, { ...last, loosened: [], isDismissed: true });
  });
}
