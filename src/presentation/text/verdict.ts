import { type Citation, fromDifference } from '../../core/citation.ts';
import type { Finding } from '../../core/finding.ts';
import type { AskedItem, Report } from '../../core/verdict.ts';
import { count, listOf, shorten } from '../../core/words.ts';
import { approvalHint, type Outline, outline, placeOf } from '../outline.ts';
import { type Paint, plain, STYLE_OF } from './terminal.ts';

const MOST_FINDINGS = 15;
const MOST_BRIEF = 5;
const MOST_QUOTED = 6;
const WIDEST_QUOTE = 160;
const MARKS = {
  before: ['-', 'red'],
  after: ['+', 'green'],
  output: ['|', 'dim'],
  turn: ['>', 'bold'],
  contract: ['>', 'dim'],
  proposal: ['>', 'dim'],
} as const;

export function quoteLines(
  { source, quote, line, turn }: Pick<Citation, 'source' | 'quote' | 'line' | 'turn'>,
  paint: Paint,
  most: number,
): string[] {
  const [mark, style] = MARKS[source];
  const lines = quote.split('\n');
  const shown = lines.slice(0, most).map((text, index) => {
    const number = line !== undefined ? String(line + index) : turn && index === 0 ? `turn ${turn}` : '';
    return `${paint('dim', number.padStart(6))} ${paint(style, `${mark} ${shorten(plain(text), WIDEST_QUOTE)}`)}`;
  });
  return lines.length > most ? [...shown, paint('dim', '         …')] : shown;
}

/** Drops the lines that both versions of a quote start or end with, so that the difference is what shows. */
function narrowed(evidence: Citation[]): Citation[] {
  const [before, after, ...rest] = evidence;
  if (before?.source !== 'before' || after?.source !== 'after' || before.quote === after.quote) return evidence;
  const [old, now] = [before.quote.split('\n'), after.quote.split('\n')];
  const spare = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < spare && old[head] === now[head]) head++;
  while (head + tail < spare && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const [oldPart, newPart] = [old, now].map((lines) => lines.slice(head, lines.length - tail)) as [string[], string[]];
  const [was, is] = fromDifference(oldPart, newPart, WIDEST_QUOTE);
  const cut = (citation: Citation, lines: string[]): Citation => ({
    ...citation,
    quote: lines.join('\n'),
    line: citation.line && citation.line + head,
  });
  return [...[cut(before, was), cut(after, is)].filter(({ quote }) => quote !== ''), ...rest];
}

export function findingLines(finding: Finding, paint: Paint): string[] {
  const { severity, rule, message, evidence, next } = finding;
  const advice = [next, approvalHint(finding)].filter(Boolean).join(' ');
  const quoted =
    severity === 'note'
      ? []
      : narrowed(evidence).flatMap((citation) =>
          quoteLines(citation, paint, citation.source === 'output' ? 2 * MOST_QUOTED : MOST_QUOTED),
        );
  return [
    [paint(STYLE_OF[severity], paint('bold', severity)), plain(placeOf(finding)), paint('dim', rule)]
      .filter(Boolean)
      .join('  '),
    `  ${plain(message)}`,
    ...quoted,
    ...(advice ? [`  ${severity === 'note' ? '' : 'Next: '}${plain(advice)}`] : []),
  ];
}

export function unknownLines({ check, reason, next, output }: Outline['unknown'][number], paint: Paint): string[] {
  const quoted = output ? quoteLines({ source: 'output', quote: output }, paint, 2 * MOST_QUOTED) : [];
  return [
    `${paint('magenta', paint('bold', 'unknown'))}  ${paint('dim', check)}`,
    `  ${plain(reason)}`,
    ...quoted,
    `  Next: ${plain(next)}`,
  ];
}

function more(hidden: number): string[] {
  return hidden > 0 ? [`  … and ${count(hidden, 'more finding')}; --format json lists them all.`] : [];
}

function alreadyFailingLines(findings: Finding[], paint: Paint): string[] {
  if (findings.length === 0) return [];
  const brief = findings
    .slice(0, MOST_BRIEF)
    .map((finding) => `  ${plain([placeOf(finding), finding.message].filter(Boolean).join('  '))}`);
  return [
    paint('yellow', paint('bold', 'Already failing on the base')),
    ...brief,
    ...more(findings.length - MOST_BRIEF),
    ...new Set(findings.flatMap(({ next }) => (next ? `  Next: ${plain(next)}` : []))),
  ];
}

const STATUS_STYLES = { shown: 'green', overridden: 'dim', 'needs-person': 'yellow' } as const;

export function itemLines(items: readonly AskedItem[], paint: Paint): string[] {
  const rows = items.map(({ status, what, evidence }) => {
    const style = status in STATUS_STYLES ? STATUS_STYLES[status as keyof typeof STATUS_STYLES] : 'red';
    const place = placeOf(evidence.find(({ file }) => file !== undefined) ?? {});
    return `  ${paint(style, status.padEnd(14))}${plain(what)}${place && `  ${paint('dim', plain(place))}`}`;
  });
  return rows.length > 0 ? [paint('bold', 'Asked for'), ...rows] : [];
}

function coverageLines({ base, checks, leftOut }: Outline, paint: Paint): string[] {
  const row = (label: string, text: string): string => `  ${label.padEnd(10)}${text}`;
  return [
    paint('bold', 'Examined'),
    row('base', plain(base)),
    ...checks.flatMap(({ id, status, summary, details }) => [
      row(id, plain(status === 'skipped' ? `skipped: ${summary}` : summary)),
      ...details.map((detail) => row('', paint('dim', plain(detail)))),
    ]),
    ...(leftOut.length > 0
      ? [
          paint('bold', 'Left out'),
          ...leftOut.map(({ items, reason }) => `  ${plain(`${listOf(items, MOST_BRIEF)}: ${reason}`)}`),
        ]
      : []),
  ];
}

export function formatText(report: Report, paint: Paint): string {
  const parts = outline(report);
  const shown = parts.findings.slice(0, MOST_FINDINGS);
  const blocks = (wanted: boolean): string[][] =>
    shown.filter(({ severity }) => (severity === 'block') === wanted).map((finding) => findingLines(finding, paint));
  const paragraphs = [
    [`${paint(STYLE_OF[report.verdict], paint('bold', report.verdict.toUpperCase()))}  ${parts.headline}`],
    ...blocks(true),
    ...parts.unknown.map((unknown) => unknownLines(unknown, paint)),
    ...blocks(false),
    more(parts.findings.length - shown.length),
    alreadyFailingLines(parts.alreadyFailing, paint),
    itemLines(parts.items, paint),
    coverageLines(parts, paint),
  ];
  return `${paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}
