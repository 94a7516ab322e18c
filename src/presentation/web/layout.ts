import { shellQuote } from '../../core/shell-quote.ts';
import { ago } from '../../core/words.ts';
import type { Journal } from '../../services/journal/journal.ts';
import type { Project } from '../../services/project.ts';
import { type Assets, documentOf } from '../html/document.ts';
import { command, type Html, html, type Part, sentence } from '../html/markup.ts';
import { SCRIPT } from './script.ts';
import { PAGE_STYLE } from './style.ts';

export const ASSETS: Assets = { style: PAGE_STYLE, script: SCRIPT };

const TABS = {
  '/': 'Waiting',
  '/verdicts': 'Verdicts',
  '/runs': 'Runs',
  '/grillings': 'Grillings',
  '/mail': 'Mail',
  '/jobs': 'Jobs',
  '/drift': 'Drift',
  '/journal': 'Journal',
  '/conversations': 'Conversations',
};

export const NEW_TOKEN = 'The token has changed. Run `readback ui`, and open the address that it prints.';
const NOTICES = {
  offline: 'This page is out of date: `readback ui` does not answer.',
  'shut-out': NEW_TOKEN,
  held: 'There is news. It appears once no text is selected.',
};

/** What a page is made from. `project` is absent outside a working tree. */
export interface Visit {
  journal: Journal;
  project?: Project;
  cwd?: string;
  /** The last part of a route such as `/runs/ID`. */
  id: string;
  query: Record<string, string | undefined>;
}

export interface Page {
  tab?: keyof typeof TABS;
  title: string;
  body: Part;
  /** The browser asks for it again every few seconds. */
  isLive?: boolean;
  /** Where its commands work, if not in the folder that is served. */
  folder?: string;
}

export const heading = (title: string, about: Part): Html =>
  html`<header class="title"><h1>${title}</h1><p class="dim">${about}</p></header>`;

export const empty = (title: string, why: string, start?: string): Html =>
  html`<div class="card empty"><b>${title}</b><p>${sentence(why)}</p>${start && command(start)}</div>`;

/** For a page that only a repository can fill. */
export const emptyUntil = ({ project }: Visit, title: string, why: string, start: string): Html =>
  project ? empty(title, why, start) : empty(title, `${why} That needs a repository: start \`readback ui\` in one.`);

export const when = (time: string): Html =>
  html`<time datetime="${time}" title="${new Date(time).toString()}">${Date.now() - Date.parse(time) < 60_000 ? 'just now' : ago(time)}</time>`;

export interface Listed {
  href: string;
  status: Part;
  title: Part;
  detail?: Part;
  time: string;
}

export function list(items: readonly Listed[]): Part {
  const rows = items.map(
    ({ href, status, title, detail, time }) =>
      html`<li><a href="${href}" data-stop><span>${status}</span><span>${title}${detail && html`<span class="dim detail">${detail}</span>`}</span><span class="when">${when(time)}</span></a></li>`,
  );
  return rows.length > 0 && html`<ul class="card list">${rows}</ul>`;
}

export function linkTo(path: string, query: Record<string, string | number | undefined>): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value ? [[name, String(value)] as [string, string]] : [],
  );
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** So that each command on a page can be pasted in any folder. No other text can hold this markup. */
function withFolder(page: string, folder: string): string {
  return ['readback ', 'git ']
    .map((program) => String(command(program)).replace(/<\/code>.*/, ''))
    .reduce((text, start) => text.replaceAll(start, () => `${start}${html`-C ${shellQuote(folder)} `}`), page);
}

export function pageHtml({ tab, title, body, isLive, folder }: Page, place: string): string {
  const tabs = Object.entries(TABS).map(
    ([href, label], at) =>
      html`<a href="${href}" aria-keyshortcuts="${at + 1}" ${href === tab && html`aria-current="page"`}>${label}<kbd aria-hidden="true">${at + 1}</kbd></a>`,
  );
  const frame = html`<a class="skip" href="#main">Skip to the content</a>
<aside><p class="brand"><b>Readback</b> <span class="dim">${place}</span></p><nav aria-label="Pages">${tabs}</nav>
<p class="keys"><kbd>j</kbd> <kbd>k</kbd> move<br><kbd>Enter</kbd> open<br><kbd>/</kbd> search</p></aside>
<main id="main" tabindex="-1" ${isLive && 'data-live'}>${body}</main>
${Object.entries(NOTICES).map(([id, text]) => html`<p class="notice" id="${id}" role="status" hidden>${sentence(text)}</p>`)}`;
  const page = documentOf(`${title} · ${place} · Readback`, frame, ASSETS);
  return folder === undefined ? page : withFolder(page, folder);
}

/** For whoever may not see the journal, so it names nothing in it. */
export const refusalHtml = (title: string, why: string): string =>
  documentOf('Readback', html`<main>${empty(title, why)}</main>`, ASSETS);
