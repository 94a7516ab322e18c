import { html as escaping } from 'hono/html';
import { plain } from '../text/terminal.ts';

export type Html = ReturnType<typeof escaping>;
export type Part = Html | string | number | false | null | undefined | readonly Part[];
export type Tone = 'good' | 'warn' | 'bad' | 'unknown' | 'info' | 'quiet';

const TONED: Record<Exclude<Tone, 'quiet'>, string> = {
  good: 'pass shown holds verified merged stands caught acknowledged taken revised rebutted',
  warn: 'warn partial needs-person blocked proposal best-available not-grilled major accepted',
  bad: 'block fail missing different fails refused rejected conflict rejected-on-merge killed fatal open not-a-check false-alarm',
  unknown: 'unknown interrupted',
  info: 'note running minor sent delivered unfinished',
};
const TONES = new Map(Object.entries(TONED).flatMap(([tone, words]) => words.split(' ').map((word) => [word, tone])));

function visible(part: Part): Part {
  if (Array.isArray(part)) return part.map(visible);
  return typeof part === 'string' ? part.split(/\r?\n/).map(plain).join('\n') : part;
}

/** Every string that is put in stays text: markup is escaped, and control and reordering characters are spelt out. */
export const html = (strings: TemplateStringsArray, ...parts: Part[]): Html => escaping(strings, ...parts.map(visible));

export const toneOf = (status: string): Tone => (TONES.get(status) as Tone | undefined) ?? 'quiet';

export const badge = (status: string, label: string = status): Html =>
  html`<span class="badge ${toneOf(status)}">${label}</span>`;

/** What stands between backticks is set as code. */
export function sentence(text: string): Part[] {
  return text.split(/`([^`\n]+)`/).map((piece, index) => (index % 2 ? html`<code>${piece}</code>` : piece));
}

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const paragraph = (text: string | undefined, kind: 'text' | 'text dim' = 'text'): Part =>
  text && html`<p class="${kind}">${sentence(text)}</p>`;

export const command = (text: string): Html => html`<span class="command"><code>${text}</code></span>`;

export const bullets = (items: readonly string[]): Part =>
  items.length > 0 && html`<ul>${items.map((item) => html`<li class="text">${sentence(item)}</li>`)}</ul>`;

const isBlank = (part: Part): boolean => (Array.isArray(part) ? part.every(isBlank) : !part);

export const anchorOf = (title: string): string => title.toLowerCase().replace(/\W+/g, '-');

/** Nothing, when there is nothing to put under the title. */
export function section(title: string, body: Part): Part {
  return !isBlank(body) && html`<section id="${anchorOf(title)}"><h2>${title}</h2>${body}</section>`;
}

export function facts(rows: readonly (readonly [label: string, value: Part])[]): Part {
  const shown = rows.filter(([, value]) => !isBlank(value));
  return shown.length > 0 && html`<dl>${shown.map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;
}

/** A card of lines that each start with a status. */
export function checklist(rows: readonly (readonly [status: Part, body: Part])[]): Part {
  const items = rows.map(([status, body]) => html`<li><div>${status}</div><div>${body}</div></li>`);
  return rows.length > 0 && html`<ul class="card checklist">${items}</ul>`;
}

export function banner(status: string, headline: string, about: Part, label: string = status): Html {
  return html`<header class="banner ${toneOf(status)}"><h1><b>${label}</b> <span>${capital(headline)}</span></h1><p class="dim">${about}</p></header>`;
}
