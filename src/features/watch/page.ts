import { shellQuote } from '../../core/shell-quote.ts';
import {
  badge,
  banner,
  bullets,
  capital,
  checklist,
  command,
  html,
  type Part,
  paragraph,
  section,
  sentence,
  toneOf,
} from '../../presentation/html/markup.ts';
import { findingsHtml, unknownHtml } from '../../presentation/html/verdict.ts';
import { deliveryLines } from '../../presentation/text/alerts.ts';
import type { Listed } from '../../presentation/web/layout.ts';
import { empty, heading, linkTo, type Page, type Visit, when } from '../../presentation/web/layout.ts';
import { type Delivery, undelivered } from '../../services/alerts/index.ts';
import type { Entry, Journal } from '../../services/journal/journal.ts';
import { schedulesOf } from '../../services/settings/job.ts';
import { withJobContext } from './context.ts';
import type { JobHistory } from './jobs.ts';
import { neverRunOf, readJobs, troubleOf } from './jobs.ts';
import { factsOf } from './text.ts';

const RUNS_SHOWN = 40;

const historyLink = (name: string): Part =>
  html`<a href="${linkTo('/journal', { kind: 'watch', key: name })}">all its runs</a>`;

export const undeliveredHtml = (alerts: readonly Delivery[]): Part =>
  checklist(deliveryLines(alerts).map((line) => [badge('warn', 'not sent'), paragraph(line)]));

export function watchHtml({ time, body }: Entry<'watch'>): Part {
  const { name, verdict, findings, unknown, loosened } = body;
  return [
    banner(verdict, `job ${name}`, html`${when(time)} · ${factsOf(body)} · ${historyLink(name)}`),
    section('Findings', [findingsHtml(findings), unknown.map(unknownHtml)]),
    section('Loosened', bullets(loosened)),
  ];
}

function statusOfJob({ runs: [last], overdue }: JobHistory): Part {
  if (overdue) return badge('block', 'overdue');
  return last?.body.passesOnlyLoosened ? badge('warn', 'looser check') : badge(last?.body.verdict ?? 'no run yet');
}

const isTroubled = ({ overdue, broken, unusual }: JobHistory): boolean => Boolean(overdue || broken || unusual);

export function troubledJobs(journal: Journal): Listed[] {
  return readJobs(journal, RUNS_SHOWN)
    .filter(isTroubled)
    .map((job) => ({
      href: job.runs[0] && !job.overdue ? `/journal/${job.runs[0].id}` : '/jobs',
      status: statusOfJob(job),
      title: sentence(`Job ${job.name}: ${troubleOf(job)}`),
      time: job.runs[0]?.time ?? new Date().toISOString(),
    }));
}

function jobRow(job: JobHistory): [Part, Part] {
  const { name, definition, runs } = job;
  const [last] = runs;
  const schedule =
    definition?.schedule && html` · <code>${schedulesOf(definition).join('; ')}</code> ${definition.timezone}`;
  const dismissal =
    isTroubled(job) &&
    html`<p class="dim">If it is retired or was mistyped, take it out of any settings, and run ${command(`readback watch ${shellQuote(name)} --dismiss`)}</p>`;
  if (!last)
    return [
      statusOfJob(job),
      html`<b>${name}</b><span class="dim">${schedule}</span>${paragraph(job.overdue)}${dismissal}`,
    ];
  const strip = runs.toReversed().map(({ id, time, body }) => {
    const label = `${body.verdict}, ${new Date(time).toLocaleString()}`;
    return html`<a class="${toneOf(body.verdict)}" href="/journal/${id}" title="${label}" aria-label="${label}" tabindex="-1"></a>`;
  });
  return [
    statusOfJob(job),
    html`<p><a href="/journal/${last.id}" data-stop><b>${name}</b></a> <span class="dim">${when(last.body.mode === 'due' ? last.body.startedAt : last.time)}${schedule} · ${historyLink(name)}</span></p>
${paragraph(troubleOf(job) || `${capital(factsOf(last.body))}.`)}<div class="strip">${strip}</div>${dismissal}`,
  ];
}

const neverRunRow = (name: string): [Part, Part] => [
  badge('no run yet'),
  html`<b>${name}</b>${paragraph('It has a schedule in the settings, and has never run on this machine.')}`,
];

export async function jobsPage({ journal, cwd }: Visit): Promise<Page> {
  // Settings that cannot be read must not hide the runs.
  const neverRun = await withJobContext({ cwd }, async ({ settings }) => neverRunOf(journal, settings)).catch(() => []);
  const isFine = (job: JobHistory): number => Number(!isTroubled(job) && job.runs[0]?.body.verdict === 'pass');
  const jobs = readJobs(journal, RUNS_SHOWN)
    .filter(({ isDismissed }) => !isDismissed)
    .sort((a, b) => isFine(a) - isFine(b));
  const none = empty(
    'No job is watched here',
    'Run an unattended job through Readback, and each run is checked by what it produced.',
    'readback watch --help',
  );
  return {
    tab: '/jobs',
    title: 'Jobs',
    isLive: true,
    body: [
      heading('Jobs', 'Unattended jobs and their latest runs, with the newest on the right.'),
      checklist([...jobs.map(jobRow), ...neverRun.map(neverRunRow)]) || none,
      section('Undelivered alerts', undeliveredHtml(undelivered(journal))),
    ],
  };
}
