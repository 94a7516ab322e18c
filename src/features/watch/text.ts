import { count, duration, listOf } from '../../core/words.ts';
import { deliveryLines } from '../../presentation/text/alerts.ts';
import { type Paint, plain, STYLE_OF } from '../../presentation/text/terminal.ts';
import { findingLines, unknownLines } from '../../presentation/text/verdict.ts';
import type { WatchReport } from '../../services/settings/job.ts';
import { SETTINGS_FILE } from '../../services/settings/settings.ts';
import type { Due, DueJob } from './due.ts';
import { brokenSentence, causeOf } from './standing.ts';
import type { Watched } from './watch.ts';

const MOST_FINDINGS = 15;

type Report = Omit<WatchReport, 'carried'>;

export interface WatchStyle {
  paint: Paint;
  /** Elsewhere good news is not printed, since cron mails whatever is. */
  isTerminal: boolean;
}

const STATUS: Record<DueJob['status'], string> = {
  new: 'has not been due yet',
  running: 'is running',
  'on-time': 'started on time',
  missed: 'has not run since it was last due',
};

const joined = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');
const loosenedLines = (loosened: string[]): string[] => loosened.map((clause) => plain(`Loosened: ${clause}.`));

function heading({ verdict }: Pick<Report, 'verdict'>, text: string, paint: Paint): string {
  return `${paint(STYLE_OF[verdict], paint('bold', verdict.toUpperCase()))}  ${plain(text)}`;
}

export function factsOf({ mode, exitCode, seconds = 0, outputs, verdict, passesOnlyLoosened }: Report): string {
  const read = outputs.map(({ path, rows }) => `${count(rows, 'row')} in ${path === '-' ? 'what it printed' : path}`);
  const how = { run: `exit ${exitCode} after ${duration(seconds)}`, check: 'checked after the fact', due: 'overdue' }[
    mode
  ];
  const looser = passesOnlyLoosened && 'passes under a looser check';
  return [looser, how, listOf(read) || (verdict === 'pass' ? 'no output' : '')].filter(Boolean).join(', ');
}

/** One line, for the journal's list. */
export function watchSummary(report: Report): string {
  return `${report.name}: ${report.verdict}, ${causeOf(report) ?? factsOf(report)}`;
}

export function formatWatchReport(report: Report, paint: Paint): string {
  const { name, findings, unknown } = report;
  const hidden = findings.length - MOST_FINDINGS;
  return joined([
    heading(report, `job ${name}: ${factsOf(report)}`, paint),
    ...findings.slice(0, MOST_FINDINGS).flatMap((finding) => findingLines(finding, paint)),
    ...(hidden > 0 ? [`… and ${count(hidden, 'more finding')}; --format json lists them all.`] : []),
    ...unknown.flatMap((each) => unknownLines({ check: 'outputs', ...each }, paint)),
  ]);
}

export function formatWatch(watched: Watched, { paint, isTerminal }: WatchStyle): string {
  const isQuiet = watched.verdict === 'pass' && !watched.passesOnlyLoosened && !isTerminal;
  const { broken } = watched;
  const since = broken && (broken.runs > 1 || broken.since < watched.startedAt) ? [brokenSentence(broken)] : [];
  const rest = joined([...since, ...loosenedLines(watched.loosened), ...deliveryLines(watched.deliveries)]);
  return isQuiet ? rest : formatWatchReport(watched, paint) + rest;
}

export function formatDue({ jobs, deliveries }: Due, { paint, isTerminal }: WatchStyle): string {
  const none = `No such job has a \`schedule\` in ${SETTINGS_FILE} here. Add one, or give -C the job's folder.`;
  return joined([
    ...(jobs.length === 0 ? [heading({ verdict: 'unknown' }, none, paint)] : []),
    ...jobs.flatMap(({ name, status, findings, loosened }) => [
      ...(findings.length > 0 ? [heading({ verdict: 'block' }, `job ${name}`, paint)] : []),
      ...findings.flatMap((finding) => findingLines(finding, paint)),
      ...(findings.length === 0 && isTerminal ? [plain(`The job "${name}" ${STATUS[status]}.`)] : []),
      ...loosenedLines(loosened),
    ]),
    ...deliveryLines(deliveries),
  ]);
}
