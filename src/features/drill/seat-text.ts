import { usageInWords } from '../../core/usage.ts';
import { count, shorten } from '../../core/words.ts';
import { type Paint, plain, STYLE_OF } from '../../presentation/text/terminal.ts';
import type { Score } from './score.ts';
import { type CaseResult, isFault } from './score.ts';
import type { SeatDrill } from './seat.ts';

const MOST_WRONG = 12;
const LONGEST_REASON = 300;

export function shareOf(part: number, whole: number): string {
  return `${part} of ${whole}${whole > 0 ? ` (${Math.round((100 * part) / whole)}%)` : ''}`;
}

export function drillSummary({ seat, result, unfaithful, faithful, citations }: SeatDrill): string {
  if (result === 'unknown') return `${seat} gave no answer`;
  const alarms = count(faithful.falseAlarms, 'false alarm');
  return `${seat} ${result === 'pass' ? 'meets' : 'is below'} the bars: caught ${unfaithful.caught} of ${unfaithful.cases}, ${alarms}, ${citations.invented} invented`;
}

function scoreLines({ bars, unfaithful, faithful, citations }: Score, paint: Paint): string[] {
  const row = (label: string, text: string, bar = ''): string =>
    `  ${label.padEnd(14)}${text.padEnd(34)}${bar}`.trimEnd();
  const bar = (side: string, { percent, isMet }: SeatDrill['bars']['caught']): string =>
    paint(isMet ? 'dim' : 'red', `${isMet ? 'met' : 'not met'}: at ${side} ${percent}%`);
  const items = citations.confirmed + citations.invented;
  return [
    row('caught', `${shareOf(unfaithful.caught, unfaithful.cases)} unfaithful`, bar('least', bars.caught)),
    row('quiet', `${shareOf(faithful.quiet, faithful.cases)} faithful`, bar('least', bars.quiet)),
    row('false alarms', `${shareOf(faithful.falseAlarms, faithful.cases)} faithful`),
    row('no answer', `${shareOf(unfaithful.noAnswer + faithful.noAnswer, unfaithful.cases + faithful.cases)} cases`),
    row('invented', `${shareOf(citations.invented, items)} cited items`, bar('most', bars.invented)),
  ];
}

function wrongLines({ id, outcome, why, findings, unknown, usage }: CaseResult, paint: Paint): string[] {
  const said = (findings.find(isFault) ?? findings[0])?.message ?? unknown[0]?.reason;
  return [
    `${paint('yellow', outcome.replace('-', ' '))}  ${id}`,
    ...(outcome === 'no-answer' ? [] : [`  ${why}`]),
    ...(said ? [`  ${findings[0] ? 'It said: ' : ''}${shorten(plain(said), LONGEST_REASON)}`] : []),
    ...usage.exchanges.slice(-1).map((file) => paint('dim', `  ${plain(file)}`)),
  ];
}

function muteLines({ cases, planned }: SeatDrill, paint: Paint): string[] {
  const cause = cases[0]?.unknown[0];
  return [
    `  Stopped after ${cases.length} of ${planned} cases, so nothing was measured.`,
    ...(cause ? [`  ${plain(cause.reason)}`] : []),
    ...(cause?.output?.split('\n') ?? []).map((line) => paint('dim', `    | ${plain(line)}`)),
    ...(cause ? [`  Next: ${plain(cause.next)}`] : []),
  ];
}

export function formatSeatDrill(drill: SeatDrill, paint: Paint): string {
  const { result, usage, review } = drill;
  const cases = result === 'unknown' ? [] : [...drill.cases, ...(review?.cases ?? [])];
  const wrong = cases.filter(({ outcome }) => outcome !== 'caught' && outcome !== 'quiet');
  const hidden = wrong.length - MOST_WRONG;
  const paragraphs = [
    [
      `${paint(STYLE_OF[result === 'fail' ? 'block' : result], paint('bold', result.toUpperCase()))}  ${plain(drillSummary(drill))}`,
    ],
    result === 'unknown' ? muteLines(drill, paint) : scoreLines(drill, paint),
    ...(review
      ? [
          [
            `As a reviewer it ${review.result === 'pass' ? 'meets' : 'is below'} the bars: ${usageInWords(review.usage)}`,
            ...scoreLines(review, paint),
          ],
        ]
      : []),
    ...wrong.slice(0, MOST_WRONG).map((one) => wrongLines(one, paint)),
    ...(hidden > 0 ? [[`… and ${count(hidden, 'more case')}; --format json lists them all.`]] : []),
    [
      plain(`${drill.description}: ${usageInWords(usage)}`),
      paint('dim', 'The cases are small and model-labelled. `readback sample` measures a seat on your own work.'),
    ],
  ];
  return `${paragraphs.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}
