import { basename } from 'node:path';
import { shorten, shortId } from '../../core/words.ts';
import { badge, capital, type Html, html, type Part, sentence } from '../../presentation/html/markup.ts';
import { headlineOf } from '../../presentation/outline.ts';
import { empty, heading, type Listed, list, type Page, type Visit } from '../../presentation/web/layout.ts';
import { paged } from '../../presentation/web/pager.ts';
import type { Entry, Kind, Query } from '../../services/journal/journal.ts';
import { MINOR_KINDS, summaryOf } from './text.ts';

const LONGEST_SUMMARY = 240;
const VERDICTS = ['block', 'unknown', 'warn', 'pass'];

export function listedEntry(entry: Entry): Listed {
  const { id, kind, key, time, body } = entry;
  const common = { href: `/journal/${id}`, time };
  if (kind === 'verdict') {
    const report = body;
    const about =
      report.findings[0]?.message ??
      report.checks.flatMap(({ unknown }) => unknown)[0]?.reason ??
      report.checks.find(({ id }) => id === 'change')?.summary;
    const detail = [basename(key), shortId(report.tree), about].filter(Boolean).join(' · ');
    return { ...common, status: badge(report.verdict), title: capital(headlineOf(report)), detail: sentence(detail) };
  }
  const summary = `${kind === 'watch' ? 'Job ' : ''}${summaryOf(entry) || kind}`;
  const status = kind === 'watch' ? badge(body.verdict) : badge('', kind);
  return { ...common, status, title: sentence(shorten(summary, LONGEST_SUMMARY)) };
}

function choice(name: string, any: string, values: readonly string[], chosen: string | undefined): Html {
  const options = [...new Set([...values, ...(chosen ? [chosen] : [])])].map(
    (value) => html`<option ${value === chosen && 'selected'}>${value}</option>`,
  );
  return html`<select name="${name}" aria-label="${capital(name)}"><option value="">${any}</option>${options}</select>`;
}

function filtered(path: string, visit: Visit, fixed: Omit<Query, 'limit'>, controls: Part, none: Html): Part {
  const { q, verdict, kind, key } = visit.query;
  const filters = { q, verdict, kind, key };
  // A quote inside a JSON string is escaped, so no text can pass for the field.
  const holds = [verdict && `"verdict":${JSON.stringify(verdict)}`, q?.trim() && JSON.stringify(q.trim()).slice(1, -1)];
  const match = { ...fixed, key: key || undefined, holds: holds.flatMap((text) => text || []) };
  const { entries, pager } = paged(path, visit, match, filters);
  const isFiltered = Object.values(filters).some(Boolean);
  if (entries.length === 0 && !isFiltered && !visit.query.before) return none;
  return html`<form action="${path}" role="search">
<input type="search" name="q" value="${q}" maxlength="200" placeholder="A file, a rule or any words" aria-label="Search" aria-keyshortcuts="/">
${controls}${key && choice('key', 'Any key', [], key)}<button>Search</button>${isFiltered && html`<a href="${path}">Clear</a>`}</form>
${list(entries.map(listedEntry)) || empty('Nothing matches', 'Try fewer words, or clear the filters.')}${pager}`;
}

export function verdictsPage(visit: Visit): Page {
  const none = empty(
    'No verdict yet',
    'Each time Readback judges a change, the verdict appears here with its findings in the diff. In a repository, run:',
    'readback verify',
  );
  const controls = choice('verdict', 'Any verdict', VERDICTS, visit.query.verdict);
  const body = filtered('/verdicts', visit, { kind: 'verdict' }, controls, none);
  return {
    tab: '/verdicts',
    title: 'Verdicts',
    body: [heading('Verdicts', 'Every change that was judged, newest first.'), body],
  };
}

export function journalPage(visit: Visit): Page {
  const { kind, verdict } = visit.query;
  const none = empty(
    'The journal is empty',
    'Verdicts, approvals, runs and jobs are all recorded here.',
    'readback verify',
  );
  const controls = [
    choice('kind', 'Main kinds', visit.journal.kinds(), kind),
    choice('verdict', 'Any verdict', VERDICTS, verdict),
  ];
  const body = filtered('/journal', visit, kind ? { kind: kind as Kind } : { except: MINOR_KINDS }, controls, none);
  const about = sentence('All that was recorded, newest first. `readback log --check` verifies the hash chain.');
  return { tab: '/journal', title: 'Journal', body: [heading('Journal', about), body] };
}
