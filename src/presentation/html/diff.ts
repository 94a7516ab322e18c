import type { Citation } from '../../core/citation.ts';
import { fromDifference } from '../../core/citation.ts';
import { count, shorten } from '../../core/words.ts';
import { placeOf } from '../outline.ts';
import { type Html, html, type Part } from './markup.ts';
import type { Diff, FileDiff, Line, Row } from './read-diff.ts';

const CONTEXT = 3;
const WIDEST = 1000;
/** Of a line whose edits lie further apart. */
const WIDEST_EDIT = 10_000;
const MOST_ROWS = { file: 600, all: 4000 };
const OPEN_ROWS = 300;
const SOURCES = { output: 'Output', turn: 'Your words', contract: 'The contract', proposal: 'The plan' };

type Side = 'before' | 'after';

/** Marks the stretch in which a line differs from its partner, if they have anything in common. */
function marked(text: string, other: string | undefined): Part {
  if (other === undefined) return text;
  const wordsOf = (line: string): string[] => line.match(/[\p{L}\p{N}_]+|./gsu) ?? [];
  const [own, theirs] = [wordsOf(text), wordsOf(other)];
  const spare = Math.min(own.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < spare && own[head] === theirs[head]) head++;
  while (head + tail < spare && own.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const [start, middle, end] = [own.slice(0, head), own.slice(head, own.length - tail), own.slice(own.length - tail)];
  if (middle.length === 0 || [...start, ...end].join('').trim() === '') return text;
  return html`${start.join('')}<mark>${middle.join('')}</mark>${end.join('')}`;
}

/** Wide enough to reach the last character in which it differs from its partner. */
function widthFor(text: string, other: string): number {
  let same = 0;
  while (same < text.length && text.at(-1 - same) === other.at(-1 - same)) same++;
  return Math.max(WIDEST, text.length - same + WIDEST / 10);
}

function cell(row: Row, side: Side, isCited: boolean): Html {
  const [line, partner] = side === 'before' ? [row.before, row.after] : [row.after, row.before];
  if (!line) return html`<div class="side none"></div>`;
  const [[own = ''], [other = '']] = fromDifference([line.text], [partner?.text ?? ''], WIDEST);
  const width = row.isChanged ? widthFor(own, other) : WIDEST;
  const cut = (text: string): string => shorten(text, Math.min(width, WIDEST_EDIT));
  const text = [
    marked(cut(own), row.isChanged ? partner && cut(other) : undefined),
    width > WIDEST_EDIT && html`<span class="dim"> The edit goes on beyond this.</span>`,
  ];
  const kind = `side ${side}${row.isChanged ? ' changed' : ''}${isCited ? ' cited' : ''}`;
  return html`<div class="${kind}"><i>${line.number || ''}</i><code>${text}</code></div>`;
}

/** `undefined` among the rows is a gap. With only one side, it takes the whole width. */
function table(rows: readonly (Row | undefined)[], title: Part, cited?: ReadonlySet<Row>): Html {
  const sides = (['before', 'after'] as const).filter((side) => rows.some((row) => row?.[side]));
  const lines = rows.map((row) =>
    row
      ? html`<div class="row">${sides.map((side) => cell(row, side, cited?.has(row) ?? false))}</div>`
      : html`<div class="gap">⋯</div>`,
  );
  const heads = sides.map(
    (side) => html`<div>${title}${(side === 'before' || sides.length > 1) && html`<span>${side}</span>`}</div>`,
  );
  return html`<div class="diff${sides.length > 1 ? ' both' : ''}"><div class="row heads">${heads}</div>${lines}</div>`;
}

function around(rows: readonly Row[], isWanted: (row: Row) => boolean): (Row | undefined)[] {
  const wanted = rows.map(isWanted);
  const kept = rows.map((row, at) =>
    wanted.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1).includes(true) ? row : undefined,
  );
  const last = kept.findLastIndex(Boolean);
  return kept.filter((row, at) => row || (kept[at - 1] && at < last));
}

/** The rows that a citation quotes, if the diff has just those lines there. */
function rowsCited({ source, file, line, quote }: Citation, { path, oldPath, rows }: FileDiff): Row[] {
  if (!isCode(source) || !line || file !== (source === 'before' ? oldPath : path)) return [];
  const lines = quote.split('\n');
  const found = rows.filter(({ [source]: own }) => own && own.number >= line && own.number < line + lines.length);
  return found[0]?.[source]?.text.includes(lines[0]?.replace(/…$/, '').trim() ?? '') ? found : [];
}

const isCode = (source: Citation['source']): source is Side => source === 'before' || source === 'after';

function quotedRows(before: Citation | undefined, after: Citation | undefined): Row[] {
  const linesOf = (citation: Citation | undefined): Line[] =>
    citation?.quote.split('\n').map((text, at) => ({ text, number: citation.line ? citation.line + at : 0 })) ?? [];
  const [old, now] = [linesOf(before), linesOf(after)];
  return Array.from({ length: Math.max(old.length, now.length) }, (_, at) => ({
    before: old[at],
    after: now[at],
    isChanged: before !== undefined && after !== undefined && old[at]?.text !== now[at]?.text,
  }));
}

function quotes(citations: readonly Citation[]): Part[] {
  return citations.map((citation, at) => {
    const { source, quote, command, turn } = citation;
    if (!isCode(source)) {
      const label = [
        source === 'proposal' && turn ? "The agent's proposal" : SOURCES[source],
        turn && `turn ${turn}`,
        command ?? placeOf(citation),
      ]
        .filter(Boolean)
        .join(' · ');
      return html`<figure class="${source}"><figcaption>${label}</figcaption><pre>${quote}</pre></figure>`;
    }
    if (source === 'after' && citations[at - 1]?.source === 'before') return undefined;
    const after = [citation, citations[at + 1]].find((one) => one?.source === 'after');
    const files = [...new Set([citation.file, after?.file])].filter(Boolean).join(' → ');
    return table(quotedRows(source === 'before' ? citation : undefined, after), files);
  });
}

/** Citations in their place in the diff. What the diff does not hold is shown as it was quoted. */
export function evidenceHtml(
  evidence: readonly Citation[],
  diff?: Diff,
  place: Pick<Citation, 'file' | 'line'> = {},
): Part[] {
  const placed = new Set<Citation>();
  const excerpts = (diff?.files ?? []).map((file) => {
    const found = evidence.map((citation) => [citation, rowsCited(citation, file)] as const);
    const cited = new Set(found.flatMap(([, rows]) => rows));
    for (const [citation, rows] of found) if (rows.length > 0) placed.add(citation);
    const isOnlyPlace = place.line && place.file === file.path && !evidence.some(({ source }) => isCode(source));
    const own = isOnlyPlace ? file.rows.find(({ after }) => after?.number === place.line) : undefined;
    if (own) cited.add(own);
    return (
      cited.size > 0 &&
      table(
        around(file.rows, (row) => cited.has(row)),
        file.path,
        cited,
      )
    );
  });
  const rest = evidence.filter((citation) => !placed.has(citation));
  const isSaid = ({ source }: Citation): boolean => source === 'turn' || source === 'contract';
  return [quotes(rest.filter(isSaid)), excerpts, quotes(rest.filter((citation) => !isSaid(citation)))];
}

/** Every changed file. A small change starts unfolded. */
export function changeHtml({ files, more }: Diff, whole: string): Part[] {
  let room = MOST_ROWS.all;
  const hunks = files.map(({ rows }) => around(rows, ({ isChanged }) => isChanged));
  const isOpen = hunks.flat().length <= OPEN_ROWS;
  const folded = files.map(({ path, happened, rows, unshown, without }, at) => {
    const all = hunks[at] ?? [];
    const shown = all.slice(0, Math.min(room, MOST_ROWS.file));
    room -= shown.length;
    const changed = (side: Side): number => rows.filter((row) => row.isChanged && row[side]).length;
    const cut =
      all.length > shown.length && html`${count(all.length - shown.length, 'more line')}: <code>${whole}</code>`;
    const remark = unshown ?? (all.length === 0 ? without : cut);
    const sums =
      !unshown && html`<span class="sums"><ins>+${changed('after')}</ins> <del>−${changed('before')}</del></span>`;
    return html`<details class="card file" ${isOpen && 'open'}><summary data-stop><code>${path}</code> <span class="dim">${happened}</span>${sums}</summary>${shown.length > 0 && table(shown, '')}${remark && html`<p class="dim">${remark}</p>`}</details>`;
  });
  return [folded, more > 0 && html`<p class="dim">And ${count(more, 'more file')}: <code>${whole}</code></p>`];
}
