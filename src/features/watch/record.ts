import type { Delivery } from '../../services/alerts/index.ts';
import { queueAlert } from '../../services/alerts/queue.ts';
import { runOf } from '../../services/journal/tally.ts';
import type { WatchReport } from '../../services/settings/job.ts';
import type { JobContext } from './context.ts';
import { loosenedAfter } from './looser.ts';
import { isBroken, isUnusual, UNUSUAL_RUNS, unusualRuns } from './standing.ts';

const MOST_CAUSES = 5;

/** The body of a journal entry that a run writes before its command starts. */
export interface StartRecord {
  version: 1;
  pid: number;
  /** When that process started, which tells it from a later one with the same number. */
  started: number;
  timeoutSeconds: number;
  /** The scheduler's `TZ`, or null without one. */
  zone?: string | null;
}

function causesOf({ findings, unknown }: WatchReport): string[] {
  const causes = [
    ...findings
      .filter(({ severity }) => severity === 'block')
      .map(({ message, evidence }) => [message, ...(evidence[0]?.quote.split('\n').slice(-1) ?? [])].join(' ')),
    ...unknown.map(({ reason }) => reason),
  ];
  return causes.length > MOST_CAUSES
    ? [...causes.slice(0, MOST_CAUSES), `And ${causes.length - MOST_CAUSES} more.`]
    : causes;
}

function newsOf(report: WatchReport): string[] {
  if (isBroken(report)) return [report.verdict === 'block' ? 'broke' : 'cannot be checked', ...causesOf(report)];
  const warnings = report.findings.filter(({ severity }) => severity === 'warn').slice(0, MOST_CAUSES);
  const warned = warnings.map(({ message }) => `Warning: ${message}`);
  if (report.passesOnlyLoosened)
    return ['passes under a looser check', 'Its latest run has not met the check that it broke under.', ...warned];
  return isUnusual(report)
    ? ['has an unusual output', ...warned]
    : ['recovered', 'Its latest run passed its checks.', ...warned];
}

/**
 * Appends the report, with an alert if the job has just broken, recovered or stayed unusual. One transaction decides, so
 * that runs side by side do not both send it and a crash cannot lose it. `isPast` is news from before the job's latest
 * run, which changes nothing now.
 */
export function record(
  { journal, settings }: JobContext,
  draft: Omit<WatchReport, 'carried'>,
  { outputs, shapes, isPast }: Partial<WatchReport['carried']> & { isPast?: boolean },
): WatchReport {
  const { name, verdict } = draft;
  return journal.transaction(() => {
    const previous = journal.latest('watch', name);
    const last = previous?.body.carried;
    const redefined = [...journal.each({ kind: 'job', key: name, after: previous?.id })];
    const wasAlerted = (last?.isAlerted ?? false) && !redefined.some(({ body }) => body.isDismissed);
    const isAlerted = isPast ? wasAlerted : isBroken(draft) && (wasAlerted || isNotifying(settings));
    const report = { ...draft, carried: { isAlerted, outputs: outputs ?? last?.outputs ?? {}, shapes } };
    journal.append('watch', name, report, [runOf('job', name, verdict)]);
    const lastAlert = (): number => journal.latest('alert', name)?.id ?? 0;
    const staysUnusual =
      !isBroken(report) &&
      isUnusual(report) &&
      unusualRuns(journal, name) === UNUSUAL_RUNS &&
      lastAlert() < (previous?.id ?? 0);
    if (isAlerted === wasAlerted && !(staysUnusual && isNotifying(settings))) return report;
    const [news, ...lines] = newsOf(report);
    const loosened = loosenedAfter(journal, name, lastAlert());
    queueAlert(journal, settings.notify, {
      key: name,
      title: `The job "${name}" ${news}`,
      lines: [...lines, ...loosened.map((clause) => `Loosened: ${clause}.`)],
    });
    return report;
  });
}

const isNotifying = ({ notify }: JobContext['settings']): boolean => Object.keys(notify).length > 0;

/** Sends the new alerts, and tries again those that wait. */
export async function deliver({ journal, settings }: JobContext, signal?: AbortSignal): Promise<Delivery[]> {
  return isNotifying(settings)
    ? (await import('../../services/alerts/index.ts')).retryAlerts(journal, settings.notify, signal)
    : [];
}
