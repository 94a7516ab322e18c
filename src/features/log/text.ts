import type { CheckDrill } from '../../checks/drilled.ts';
import type { Report } from '../../core/verdict.ts';
import { count, shortId } from '../../core/words.ts';
import { headlineOf } from '../../presentation/outline.ts';
import { alertSummary } from '../../presentation/text/alerts.ts';
import { requestLines } from '../../presentation/text/approval.ts';
import { type Paint, plain, STYLE_OF } from '../../presentation/text/terminal.ts';
import { formatText } from '../../presentation/text/verdict.ts';
import type { StoredAlert } from '../../services/alerts/outbox.ts';
import { type Approval, ENDINGS } from '../../services/approvals/approval.ts';
import { type End, type Request, sentenceFor } from '../../services/approvals/requests.ts';
import type { ChainCheck, Entry } from '../../services/journal/journal.ts';
import type { JobRecord, WatchReport } from '../../services/settings/job.ts';
import type { DevilReport } from '../devil/index.ts';
import { devilSummary, formatDevil } from '../devil/index.ts';
import type { Mark, SeatDrill } from '../drill/index.ts';
import { checkDrillSummary, drillSummary, formatCheckDrill, formatSeatDrill } from '../drill/index.ts';
import type { GrillEvent, GrillResult } from '../grill/index.ts';
import { formatResult } from '../grill/index.ts';
import { mailSummary } from '../mail/index.ts';
import type { Merge, RunEvent, RunSpec } from '../run/index.ts';
import { formatWatchReport, watchSummary } from '../watch/index.ts';

export const MINOR_KINDS: readonly string[] = [
  'request',
  'draft',
  'grill-step',
  'run-step',
  'to-sign',
  'signed',
  'watch-start',
];

function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

export function summaryOf(entry: Entry, paint: Paint): string {
  const { kind, body } = entry;
  if (kind === 'verdict') {
    const report = body as Report;
    return `${paint(STYLE_OF[report.verdict], report.verdict.padEnd(8))} tree ${shortId(report.tree)}, ${headlineOf(report)}`;
  }
  if (kind === 'approval') {
    const { code, by, how, message } = body as Approval;
    return plain(`approval ${code} by ${by}${how === 'chat' ? ', in chat' : ''}: ${message}`);
  }
  if (kind === 'end') return `approval ${(body as End).code} ${ENDINGS[(body as End).how]}`;
  if (kind === 'request') return plain(`request  ${(body as Request).code}: ${sentenceFor(body as Request)}`);
  if (kind === 'drill') return plain(`drill    ${checkDrillSummary(body as CheckDrill)}`);
  if (kind === 'seat-drill') return plain(`drill    ${drillSummary(body as SeatDrill)}`);
  if (kind === 'grill') return plain(`grill    ${entry.key} began`);
  if (kind === 'grill-step') return plain(`grill    ${entry.key}: ${(body as GrillEvent).type}`);
  if (kind === 'grill-result') return plain(`grill    ${entry.key}: ${(body as GrillResult).decision}`);
  if (kind === 'run') return plain(`run      ${entry.key} began: ${(body as RunSpec).title}`);
  if (kind === 'merge')
    return plain(`merge    ${entry.key} is on ${(body as Merge).branch} as ${shortId((body as Merge).commit)}`);
  if (kind === 'run-step') return plain(`run      ${entry.key}: ${(body as RunEvent).type}`);
  if (kind === 'watch') return plain(`watch    ${watchSummary(body as WatchReport)}`);
  if (kind === 'watch-start') return plain(`watch    ${entry.key} began`);
  if (kind === 'job') return plain(`job      ${(body as JobRecord).loosened.join('; ') || `${entry.key} was defined`}`);
  if (kind === 'draft') return plain(`draft    ${entry.key}`);
  if (kind === 'devil') return `devil    ${devilSummary(body as DevilReport)}`;
  if (kind === 'mark') return `mark     verdict ${(body as Mark).entry} was ${(body as Mark).mark}`;
  return plain(mailSummary(entry) ?? alertSummary(entry) ?? kind);
}

export function formatEntries(entries: Entry[], paint: Paint): string {
  if (entries.length === 0)
    return 'The journal has no such entries yet. `readback verify` writes one for each verdict.\n';
  const width = String(entries[0]?.id).length;
  return entries
    .map(
      (entry) =>
        `${String(entry.id).padStart(width)}  ${paint('dim', localTime(entry.time))}  ${summaryOf(entry, paint)}\n`,
    )
    .join('');
}

export function formatEntry(entry: Entry, paint: Paint): string {
  const heading = paint(
    'dim',
    plain(`Entry ${entry.id}, ${localTime(entry.time)}${entry.kind === 'verdict' ? `, in ${entry.key}` : ''}`),
  );
  if (entry.kind === 'verdict') return `${heading}\n${formatText(entry.body as Report, paint)}`;
  if (entry.kind === 'grill-result') return `${heading}\n${formatResult(entry.body as GrillResult, paint)}`;
  if (entry.kind === 'watch') return `${heading}\n${formatWatchReport(entry.body as WatchReport, paint)}`;
  if (entry.kind === 'devil') return `${heading}\n${formatDevil(entry.body as DevilReport, paint)}`;
  if (entry.kind === 'drill') return `${heading}\n${formatCheckDrill(entry.body as CheckDrill, paint)}`;
  if (entry.kind === 'seat-drill') return `${heading}\n${formatSeatDrill(entry.body as SeatDrill, paint)}`;
  if (entry.kind === 'alert')
    return `${[heading, summaryOf(entry, paint), ...(entry.body as StoredAlert).lines.map(plain)].join('\n')}\n`;
  const lines = entry.kind === 'request' ? requestLines(entry.body as Request, paint) : [summaryOf(entry, paint)];
  return `${[heading, ...lines].join('\n')}\n`;
}

export function formatChain({ entries, lastHash, broken }: ChainCheck, path: string): string {
  if (broken)
    return `The chain is broken: entry ${broken.id} ${broken.reason}. Nothing from there on can be trusted.\nThe journal is ${plain(path)}.\n`;
  return `The chain is intact: ${count(entries, 'entry', 'entries')}${lastHash ? `, ending in ${lastHash}` : ''}.\n`;
}
