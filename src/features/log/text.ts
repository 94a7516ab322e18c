import { count } from '../../core/words.ts';
import { alertEntries, approvalEntries, type EntryViews } from '../../presentation/text/entries.ts';
import { type Paint, plain, STYLE_OF } from '../../presentation/text/terminal.ts';
import { formatText } from '../../presentation/text/verdict.ts';
import type { ChainCheck, Entry, Kind } from '../../services/journal/journal.ts';
import { devilEntries } from '../devil/index.ts';
import { drillEntries } from '../drill/index.ts';
import { grillEntries } from '../grill/index.ts';
import { mailEntries } from '../mail/index.ts';
import { runEntries } from '../run/index.ts';
import { watchEntries } from '../watch/index.ts';
import { agentTitle, verdictSummary } from './verdict-row.ts';

/** Every kind, or this does not compile. Only an entry from a newer Readback has no view. */
const VIEWS: EntryViews<Kind> = {
  verdict: {
    summary: verdictSummary,
    text: (report, paint) => formatText(report, paint),
  },
  refusal: {
    isMinor: true,
    summary: ({ turn, findings }) =>
      `${agentTitle(turn)} was sent back: ${findings.map(({ message }) => message).join(' ')}`,
  },
  ...approvalEntries,
  ...alertEntries,
  ...devilEntries,
  ...drillEntries,
  ...grillEntries,
  ...mailEntries,
  ...runEntries,
  ...watchEntries,
};

export const MINOR_KINDS: readonly string[] = Object.entries(VIEWS).flatMap(([kind, view]) =>
  view.isMinor ? kind : [],
);

function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

export function summaryOf<Of extends Kind>({ kind, key, body }: Entry<Of>): string {
  return plain(VIEWS[kind]?.summary?.(body, key) ?? '');
}

function lineOf(entry: Entry, paint: Paint, request?: string, root?: string): string {
  const label =
    entry.kind === 'verdict'
      ? paint(STYLE_OF[entry.body.verdict], entry.body.verdict.padEnd(8))
      : plain(VIEWS[entry.kind]?.label ?? entry.kind).padEnd(8);
  const summary =
    entry.kind === 'verdict' ? plain(verdictSummary(entry.body, entry.key, request, root)) : summaryOf(entry);
  return `${label} ${summary}`.trimEnd();
}

function textOf<Of extends Kind>({ kind, body }: Entry<Of>, paint: Paint, line: string): string {
  return VIEWS[kind]?.text?.(body, paint, line) ?? `${line}\n`;
}

export function formatEntries(
  entries: Entry[],
  requests: ReadonlyMap<number, string>,
  paint: Paint,
  root?: string,
): string {
  if (entries.length === 0)
    return 'The journal has no such entries yet. `readback verify` writes one for each verdict.\n';
  const width = String(entries[0]?.id).length;
  return entries
    .map(
      (entry) =>
        `${String(entry.id).padStart(width)}  ${paint('dim', localTime(entry.time))}  ${lineOf(entry, paint, requests.get(entry.id), root)}\n`,
    )
    .join('');
}

/** Without its heading, and without colour. */
export function entryText(entry: Entry): string {
  const paint: Paint = (_, words) => words;
  return textOf(entry, paint, lineOf(entry, paint));
}

export function formatEntry(entry: Entry, paint: Paint): string {
  const heading = paint(
    'dim',
    plain(`Entry ${entry.id}, ${localTime(entry.time)}${entry.kind === 'verdict' ? `, in ${entry.key}` : ''}`),
  );
  return `${heading}\n${textOf(entry, paint, lineOf(entry, paint))}`;
}

export function formatChain({ entries, lastHash, broken }: ChainCheck, path: string): string {
  if (broken)
    return `The chain is broken: entry ${broken.id} ${broken.reason}. Nothing from there on can be trusted.\nThe journal is ${plain(path)}.\n`;
  return `The chain is intact: ${count(entries, 'entry', 'entries')}${lastHash ? `, ending in ${lastHash}` : ''}.\n`;
}
