import { shorten } from '../../core/words.ts';
import { badge, capital, type Html, html, type Part, sentence } from '../../presentation/html/markup.ts';
import { empty, emptyUntil, heading, type Listed, list, type Page, type Visit } from '../../presentation/web/layout.ts';
import { paged } from '../../presentation/web/pager.ts';
import type { Entry, Kind, Query } from '../../services/journal/journal.ts';
import { matchIn, storedTextsOf } from './search.ts';
import { requestsOf } from './spoken.ts';
import { MINOR_KINDS, summaryOf } from './text.ts';
import { originOf, outcomeOf } from './verdict-row.ts';

const LONGEST_SUMMARY = 240;
const VERDICTS = ['block', 'unknown', 'warn', 'pass'];

function listedEntry(entry: Entry, request: string | undefined, root: string | undefined): Listed {
  const { id, kind, key, time, body } = entry;
  const common = { href: `/journal/${id}`, time };
  if (kind === 'verdict') {
    const title = sentence(capital(shorten(outcomeOf(body), LONGEST_SUMMARY)));
    return {
      ...common,
      status: badge(body.verdict),
      title,
      detail: originOf(body, key, request, root).join(' · '),
    };
  }
  const summary = `${kind === 'watch' ? 'Job ' : ''}${summaryOf(entry) || kind}`;
  const status = kind === 'watch' ? badge(body.verdict) : badge('', kind);
  return { ...common, status, title: sentence(shorten(summary, LONGEST_SUMMARY)) };
}

export async function listedEntries({ project }: Visit, entries: readonly Entry[]): Promise<Listed[]> {
  const requests = await requestsOf(entries, project);
  return entries.map((entry) => listedEntry(entry, requests.get(entry.id), project?.repository.root));
}

function choice(name: string, any: string, values: readonly string[], chosen: string | undefined): Html {
  const options = [...new Set([...values, ...(chosen ? [chosen] : [])])].map(
    (value) => html`<option ${value === chosen && 'selected'}>${value}</option>`,
  );
  return html`<select name="${name}" aria-label="${capital(name)}"><option value="">${any}</option>${options}</select>`;
}

async function filtered(
  path: string,
  visit: Visit,
  fixed: Omit<Query, 'limit'>,
  controls: Part,
  none: Html,
): Promise<Part> {
  const { q, verdict, kind, key } = visit.query;
  const filters = { q, verdict, kind, key };
  // A quote inside a JSON string is escaped, so no text can pass for the field.
  const holds = verdict ? [`"verdict":${JSON.stringify(verdict)}`] : [];
  const sought = q?.trim();
  const match = { ...fixed, key: key || undefined, holds: [...holds, ...storedTextsOf(sought)] };
  const { entries, pager } = paged(
    path,
    visit,
    match,
    filters,
    (entry) => !sought || matchIn(entry, sought) !== undefined,
  );
  const rows = (await listedEntries(visit, entries)).map((row, at) => {
    const why = sought && entries[at] && matchIn(entries[at], sought);
    return why ? { ...row, title: html`${row.title}<span class="dim detail match">Matches ${why}</span>` } : row;
  });
  const isFiltered = Object.values(filters).some(Boolean);
  if (entries.length === 0 && !isFiltered && !visit.query.before) return none;
  return html`<form action="${path}" role="search">
<input type="search" name="q" value="${q}" maxlength="200" placeholder="A file, a rule or any words" aria-label="Search" aria-keyshortcuts="/">
${controls}${key && choice('key', 'Any key', [], key)}<button>Search</button>${isFiltered && html`<a href="${path}">Clear</a>`}</form>
${list(rows) || empty('Nothing matches', 'Try fewer words, or clear the filters.')}${pager}`;
}

export async function verdictsPage(visit: Visit): Promise<Page> {
  const none = emptyUntil(
    visit,
    'No verdict yet',
    'Each time Readback judges a change, the verdict appears here with its findings in the diff.',
    'readback verify',
  );
  const controls = choice('verdict', 'Any verdict', VERDICTS, visit.query.verdict);
  const body = await filtered('/verdicts', visit, { kind: 'verdict' }, controls, none);
  return {
    tab: '/verdicts',
    title: 'Verdicts',
    body: [heading('Verdicts', 'Every change that was judged, newest first.'), body],
  };
}

export async function journalPage(visit: Visit): Promise<Page> {
  const { kind, verdict } = visit.query;
  const none = empty(
    'The journal is empty',
    'Verdicts, approvals, runs and jobs are all recorded here.',
    visit.project && 'readback verify',
  );
  const controls = [
    choice('kind', 'Main kinds', visit.journal.kinds(), kind),
    choice('verdict', 'Any verdict', VERDICTS, verdict),
  ];
  const body = await filtered(
    '/journal',
    visit,
    kind ? { kind: kind as Kind } : { except: MINOR_KINDS },
    controls,
    none,
  );
  const about = sentence('All that was recorded, newest first. `readback log --check` verifies the hash chain.');
  return { tab: '/journal', title: 'Journal', body: [heading('Journal', about), body] };
}
