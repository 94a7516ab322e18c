import { ago, count, shorten } from '../../core/words.ts';
import { deliveryLines } from '../../presentation/text/alerts.ts';
import { type Paint, plain, STYLE_OF } from '../../presentation/text/terminal.ts';
import { findingLines } from '../../presentation/text/verdict.ts';
import { RUN_OUTCOMES } from '../../services/journal/tally.ts';
import type { Alert } from '../../services/settings/notify.ts';
import type { Drift } from './drift.ts';
import { DRIFT_RULES } from './rules.ts';
import { type Counts, LEAST_RUNS_A_WEEK, LEAST_WEEKS, runsIn, type Series, sumOf } from './series.ts';

const BARS = '▁▂▃▄▅▆▇';
const WIDEST_NAME = 32;
const COLUMN = 8;

/** A full bar means that every run passed, and nothing less does. */
function barOf(counts: Counts): string {
  const runs = runsIn(counts);
  if (runs === 0) return '·';
  return counts.passed === runs ? '█' : BARS.charAt((counts.passed / runs) * BARS.length);
}

export function driftHeadline({ verdict, findings, series }: Drift): string {
  if (verdict === 'warn') return count(findings.length, 'thing to look at', 'things to look at');
  if (verdict === 'pass') return 'no sign of drift';
  return series.length === 0
    ? 'the journal has no verdict and no run of a job in these weeks'
    : `too little data: a trend needs ${LEAST_WEEKS} weeks of ${LEAST_RUNS_A_WEEK} runs or more`;
}

function remarkOn({ weeks, hasTrend }: Series, saysLittle: boolean): string {
  const { confirmed, invented } = sumOf(weeks);
  const cited = confirmed + invented > 0 ? [`${invented} of ${confirmed + invented} items invented`] : [];
  return [...cited, ...(hasTrend || !saysLittle ? [] : ['too little data'])].join('; ');
}

function tableLines({ series, verdict }: Drift, paint: Paint, byWeek: boolean): string[] {
  const labels = series.map(({ kind, name }) => `${kind.padEnd(6)}${shorten(plain(name), WIDEST_NAME)}`);
  const width = Math.max(...labels.map(({ length }) => length), 18) + 2;
  const chart = Math.max(series[0]?.weeks.length ?? 0, 'pass rate'.length);
  const row = (label: string, bars: string, cells: readonly (string | number)[]): string =>
    `${label.padEnd(width)}${bars.padEnd(chart)}${cells.map((cell) => String(cell || '-').padStart(COLUMN)).join('')}`;
  const cellsOf = (counts: Counts): number[] => RUN_OUTCOMES.map((outcome) => counts[outcome]);
  return [
    paint('bold', row('', 'pass rate', RUN_OUTCOMES)),
    ...series.flatMap((one, index) => [
      `${row(labels[index] ?? '', one.weeks.map(barOf).join(''), cellsOf(sumOf(one.weeks)))}  ${paint('dim', remarkOn(one, verdict !== 'unknown'))}`.trimEnd(),
      ...one.weeks
        .filter((week) => byWeek && runsIn(week) > 0)
        .map((week) => paint('dim', row(`      ${week.start}`, barOf(week), cellsOf(week)))),
    ]),
  ];
}

/** Empty where a finding lists them. */
function looseningLines({ findings, loosenings }: Drift): string[] {
  const isCreeping = findings.some((finding) => DRIFT_RULES.made(finding, 'drift/loosened'));
  return isCreeping ? [] : loosenings.map(({ day, says }) => `Loosened on ${day}: ${says}.`);
}

export function weekLines({ week: { turns, shortcuts, losses, waived } }: Drift): string[] {
  if (turns + shortcuts + losses + waived === 0) return [];
  const done = `${count(turns, 'turn')} checked, ${count(shortcuts, 'shortcut')} refused and ${count(losses, 'loss', 'losses')} prevented`;
  return [`In the last 7 days: ${done}. You waived ${count(waived, 'interruption')}.`];
}

export function formatDrift(drift: Drift, paint: Paint, byWeek: boolean): string {
  const { verdict, from, to, series, findings, lastDrill, undelivered } = drift;
  const paragraphs = [
    [`${paint(STYLE_OF[verdict], paint('bold', verdict.toUpperCase()))}  ${driftHeadline(drift)}`],
    ...findings.map((finding) => findingLines(finding, paint)),
    series.length > 0 ? tableLines(drift, paint, byWeek) : [],
    looseningLines(drift).map(plain),
    weekLines(drift),
    deliveryLines(undelivered),
    [
      paint(
        'dim',
        `${from} to ${to}, a bar for each week. ${lastDrill ? `The last drill was ${ago(lastDrill)}.` : 'There has been no drill.'}`,
      ),
    ],
  ];
  return `${paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

/** For a chat, where columns do not line up. */
export function digestOf(drift: Drift, neverRun: string[]): Alert {
  const { findings, series } = drift;
  const thisWeek = ({ kind, name, weeks }: Series): string => {
    const last = sumOf(weeks.slice(-1));
    const counts = RUN_OUTCOMES.filter((outcome) => last[outcome] > 0).map((outcome) => `${last[outcome]} ${outcome}`);
    return `${weeks.map(barOf).join('')} ${kind} ${name}: ${counts.join(', ') || 'no run'} this week`;
  };
  const lines = [
    ...weekLines(drift),
    ...findings.flatMap(({ message, evidence }) => [message, ...evidence.map(({ quote }) => `  ${quote}`)]),
    ...looseningLines(drift),
    ...neverRun.map((name) => `The job "${name}" has a schedule, and has never run here.`),
    ...series.map(thisWeek),
  ];
  return { key: 'drift', title: `Readback's week: ${driftHeadline(drift)}`, lines };
}
