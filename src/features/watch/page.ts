import {
  badge,
  banner,
  bullets,
  capital,
  checklist,
  html,
  type Part,
  paragraph,
  section,
  toneOf,
} from '../../presentation/html/markup.ts';
import { findingsHtml, unknownHtml } from '../../presentation/html/verdict.ts';
import { deliveryLines } from '../../presentation/text/alerts.ts';
import { empty, heading, linkTo, type Page, type Visit, when } from '../../presentation/web/layout.ts';
import { type Delivery, undelivered } from '../../services/alerts/index.ts';
import type { Entry, Journal } from '../../services/journal/journal.ts';
import type { Job } from '../../services/settings/job.ts';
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

function jobRow({ name, definition, runs }: JobHistory): [Part, Part] {
  const [last] = runs;
  const schedule = definition?.schedule && html` · <code>${definition.schedule}</code> ${definition.timezone}`;
  if (!last) return [badge('no run yet'), html`<b>${name}</b><span class="dim">${schedule}</span>`];
  const { verdict, findings, unknown } = last.body;
  const cause = findings.find(({ severity }) => severity !== 'note')?.message ?? unknown[0]?.reason;
  const strip = runs.toReversed().map(({ id, time, body }) => {
    const label = `${body.verdict}, ${new Date(time).toLocaleString()}`;
    return html`<a class="${toneOf(body.verdict)}" href="/journal/${id}" title="${label}" aria-label="${label}" tabindex="-1"></a>`;
  });
  return [
    badge(verdict),
    html`<p><a href="/journal/${last.id}" data-stop><b>${name}</b></a> <span class="dim">${when(last.time)}${schedule} · ${historyLink(name)}</span></p>
${paragraph(cause ?? `${capital(factsOf(last.body))}.`)}<div class="strip">${strip}</div>`,
  ];
}

export function jobsPage({ journal }: Visit): Page {
  const isFine = ({ runs }: JobHistory): number => Number(runs[0]?.body.verdict === 'pass');
  const jobs = readJobs(journal, RUNS_SHOWN).sort((a, b) => isFine(a) - isFine(b));
  const none = empty(
    'No job is watched here',
    'Run an unattended job through Readback, and each run is checked by what it produced.',
    'readback watch digest --output out.json -- ./digest.sh',
  );
  return {
    tab: '/jobs',
    title: 'Jobs',
    isLive: true,
    body: [
      heading('Jobs', 'Unattended jobs and their latest runs, with the newest on the right.'),
      checklist(jobs.map(jobRow)) || none,
      section('Undelivered alerts', undeliveredHtml(undelivered(journal))),
    ],
  };
}

export interface JobHistory {
  name: string;
  definition?: Job;
  /** Newest first. */
  runs: Entry<'watch'>[];
}

export function readJobs(journal: Journal, runs: number): JobHistory[] {
  return [...new Set([...journal.keysOf('watch'), ...journal.keysOf('job')])].sort().map((name) => ({
    name,
    definition: journal.latest('job', name)?.body.definition,
    runs: journal.find({ kind: 'watch', key: name, limit: runs }),
  }));
}
