import type { CheckDrill } from '../../checks/drilled.ts';
import { count } from '../../core/words.ts';
import {
  badge,
  banner,
  bullets,
  capital,
  checklist,
  facts,
  type Html,
  html,
  type Part,
  paragraph,
  section,
  sentence,
  type Tone,
} from '../../presentation/html/markup.ts';
import { findingsHtml } from '../../presentation/html/verdict.ts';
import { empty, heading, type Page, type Visit, when } from '../../presentation/web/layout.ts';
import { RUN_OUTCOMES, type RunOutcome } from '../../services/journal/tally.ts';
import { checkDrillSummary } from '../drill/index.ts';
import { measureDrift, USUAL_WEEKS } from './drift.ts';
import { runsIn, type Series, sumOf, type Week } from './series.ts';
import { driftHeadline, weekLines } from './text.ts';

const SPANS = [USUAL_WEEKS, 26, 52];
const MOST_WEEKS = 104;
const TONES: Record<RunOutcome, Tone> = {
  passed: 'good',
  warned: 'warn',
  failed: 'bad',
  unknown: 'unknown',
  waived: 'info',
};

const MEANING =
  'Drift is a change over weeks that no single run shows: a job that now fails or is overdue, a check that has stopped failing, or settings that ask for less and less.';
const TERMS = [
  ['Check', 'One part of a verdict, such as the tests or the search for weakened tests.'],
  ['Job', 'A command that runs unattended through readback watch.'],
  ['Seat', 'A model that Readback asks.'],
  ['Unknown', 'The run gave no answer, as after a time-out.'],
  ['Waived', 'It passed because a person approved its finding.'],
  ['Invented', 'A model quoted something that is not there, so the item was dropped.'],
  ['Loosened', 'A setting asks for less than before.'],
  ['Drill', 'A fault is planted, to see that a check can still fail.'],
] as const;

export function drillHtml({ checks }: CheckDrill): Part {
  return checklist(
    checks.map(({ id, fault, result, says }) => [
      badge(result, result === 'skipped' ? 'not drilled' : result.replaceAll('-', ' ')),
      html`<p class="check"><b>${id}</b> <span>${capital(fault)}<span class="dim detail">${sentence(says)}</span></span></p>`,
    ]),
  );
}

/** A week's outcomes as shares of its runs, from the bottom up. */
function barHtml(week: Week, at: number): Html {
  const runs = runsIn(week);
  const outcomes = RUN_OUTCOMES.filter((outcome) => week[outcome] > 0);
  const rect = (tone: string, y: number, height: number): Html =>
    html`<rect class="${tone}" x="${at * 10 + 0.6}" width="8.8" y="${y.toFixed(1)}" height="${height.toFixed(1)}"/>`;
  let top = 100;
  const shares = outcomes.map((outcome) => {
    const height = (100 * week[outcome]) / runs;
    top -= height;
    return rect(TONES[outcome], top, height);
  });
  const counts = outcomes.map((outcome) => `${week[outcome]} ${outcome}`).join(', ') || 'no run';
  return html`<g><title>Week from ${week.start}: ${counts}</title>${runs > 0 ? shares : rect('idle', 97, 3)}</g>`;
}

function chartHtml({ kind, name, weeks, hasTrend }: Series): Html {
  const sum = sumOf(weeks);
  const runs = runsIn(sum);
  const rate = `${Math.floor((100 * sum.passed) / runs)}% of ${count(runs, 'run')} passed`;
  const cited = sum.confirmed + sum.invented;
  const remark = [runs > 0 && rate, cited > 0 && `${sum.invented} of ${cited} items invented`]
    .filter(Boolean)
    .join(' · ');
  const title = html`<p><b>${name}</b> <span class="dim">${kind}</span><span class="dim detail">${remark}</span></p>`;
  if (runs === 0) return html`<div class="card pad">${title}</div>`;
  const rows = weeks
    .filter((week) => runsIn(week) > 0)
    .map(
      (week) =>
        html`<tr><th>${week.start.slice(5)}</th>${RUN_OUTCOMES.map((outcome) => html`<td>${week[outcome]}</td>`)}</tr>`,
    );
  return html`<div class="card pad chart">${title}
<svg viewBox="0 0 ${weeks.length * 10} 100" preserveAspectRatio="none" role="img" aria-label="${name}: ${rate}">${weeks.map(barHtml)}</svg>
<p class="axis"><span>${weeks[0]?.start}</span><span>this week</span></p>
<details><summary data-stop>By week${!hasTrend && ' · too few for a trend'}</summary>
<table><tr><th>from</th>${RUN_OUTCOMES.map((outcome) => html`<th>${outcome}</th>`)}</tr>${rows}</table></details></div>`;
}

export async function driftPage({ journal, project, query }: Visit): Promise<Page> {
  const asked = Number(query.weeks);
  const weeks = Number.isInteger(asked) && asked > 0 ? Math.min(asked, MOST_WEEKS) : USUAL_WEEKS;
  const drift = await measureDrift(journal, project, weeks);
  const [drill] = journal.find({ kind: 'drill', limit: 1 });
  const spans = SPANS.map(
    (span) => html` · ${span === weeks ? `${span} weeks` : html`<a href="/drift?weeks=${span}">${span} weeks</a>`}`,
  );
  const about = html`${drift.from} to ${drift.to}${spans}`;
  const legend = RUN_OUTCOMES.map((outcome) => html`<span class="${TONES[outcome]}">${outcome}</span>`);
  const busiestFirst = drift.series.toSorted((a, b) => runsIn(sumOf(b.weeks)) - runsIn(sumOf(a.weeks)));
  const isBare = drift.series.length + drift.findings.length === 0;
  return {
    tab: '/drift',
    title: 'Drift',
    body: [
      isBare
        ? [
            heading('Drift', about),
            empty('Nothing to chart yet', 'Each verdict and each run of a job adds to a weekly pass rate here.'),
          ]
        : banner(drift.verdict, driftHeadline(drift), about),
      paragraph(MEANING, 'text dim'),
      section('Findings', findingsHtml(drift.findings)),
      section(
        'What Readback did',
        weekLines(drift).map((line) => paragraph(line)),
      ),
      section(
        'Week by week',
        drift.series.length > 0 &&
          html`<p class="legend">${legend}</p><div class="charts">${busiestFirst.map(chartHtml)}</div>`,
      ),
      section('Loosened', bullets(drift.loosenings.map(({ day, says }) => `${day}: ${says}.`))),
      section(
        'The last drill',
        drill
          ? html`<div class="stack"><p>${badge(drill.body.result)} ${capital(checkDrillSummary(drill.body))} <span class="dim">· ${when(drill.time)}</span></p>${drillHtml(drill.body)}</div>`
          : empty(
              'There has been no drill',
              'A check is trusted only after it has been seen to fail. A drill plants a fault for each.',
              project && 'readback drill',
            ),
      ),
      section('Terms', html`<div class="card pad">${facts(TERMS)}</div>`),
    ],
  };
}
