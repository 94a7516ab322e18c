import type { Entry, Kind, Query } from '../../services/journal/journal.ts';
import { html, type Part } from '../html/markup.ts';
import { linkTo, type Visit } from './layout.ts';

const PAGE = 50;

/** A page of entries, with links to the others. Pages go by entry number, so a bookmark of one stays as it was. */
export function paged<Of extends Kind>(
  path: string,
  { journal, query }: Visit,
  match: Omit<Query<Of>, 'limit'>,
  filters: Visit['query'] = {},
  accepts: (entry: Entry<Of>) => boolean = () => true,
): { entries: Entry<Of>[]; pager: Part } {
  const before = /^\d{1,15}$/.test(query.before ?? '') ? Number(query.before) : undefined;
  const take = (from: Partial<Query<Of>>): Entry<Of>[] => {
    const taken: Entry<Of>[] = [];
    for (const entry of journal.each({ ...match, ...from })) if (accepts(entry) && taken.push(entry) > PAGE) break;
    return taken;
  };
  const found = take({ before });
  const entries = found.slice(0, PAGE);
  const newest = before !== undefined && html`<a href="${linkTo(path, filters)}">Newest</a>`;
  const above = before === undefined ? undefined : take({ after: before - 1, oldestFirst: true })[PAGE]?.id;
  const newer =
    before !== undefined &&
    html`<a rel="prev" aria-keyshortcuts="p" href="${linkTo(path, { ...filters, before: above })}">← Newer</a>`;
  const older =
    found.length > PAGE &&
    html`<a rel="next" aria-keyshortcuts="n" href="${linkTo(path, { ...filters, before: entries.at(-1)?.id })}">Older →</a>`;
  return { entries, pager: html`<p class="pager">${newest}${newer}${older}</p>` };
}
