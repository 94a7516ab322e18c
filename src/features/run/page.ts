import { DAY_MS } from '../../core/durations.ts';
import { count, duration, listOf, shortId } from '../../core/words.ts';
import {
  badge,
  banner,
  bullets,
  capital,
  checklist,
  command,
  facts,
  html,
  type Part,
  paragraph,
  section,
} from '../../presentation/html/markup.ts';
import { readDiff } from '../../presentation/html/read-diff.ts';
import { unknownHtml, verdictSections } from '../../presentation/html/verdict.ts';
import { emptyUntil, heading, type Listed, list, type Page, type Visit, when } from '../../presentation/web/layout.ts';
import { paged } from '../../presentation/web/pager.ts';
import { type LoggedEvent, readLiveLog } from './live-log.ts';
import { mayRetry } from './protocol/protocol.ts';
import { StoredRun } from './store.ts';
import { runAdvice, runHeadline } from './text/screen.ts';
import { type RunView, viewOf } from './view.ts';

const MOST_EVENTS = 200;
const RECENT_RUNS = 20;
const ENDED_SHOWN_MS = 3 * DAY_MS;
const EVENTS: Record<LoggedEvent['kind'], [prefix: string, tone: string]> = {
  step: ['', 'info'],
  command: ['$ ', ''],
  file: ['touches ', 'good'],
  outside: ['touches, outside what is allowed: ', 'bad'],
  denied: ['denied: ', 'warn'],
  notice: ['| ', 'quiet'],
};

export const runLink = (id: string): string => `/runs/${encodeURIComponent(id)}`;

const headlineOf = (view: RunView): string => (view.status === 'running' ? 'it is under way' : runHeadline(view));

const listed = (view: RunView): Listed => ({
  href: runLink(view.id),
  status: badge(view.status, view.status === 'rejected-on-merge' ? 'rejected' : view.status),
  title: view.title,
  detail: `${view.id} · ${headlineOf(view)}`,
  time: view.began,
});

function causeHtml({ status, unknown, attempts }: RunView): Part {
  if (unknown) return unknownHtml(unknown);
  if (status === 'unknown') return paragraph("The run's page says what had no answer.");
  return status === 'blocked' && paragraph(attempts.at(-1)?.report?.reason);
}

export interface OpenRun {
  view: RunView;
  row: Listed;
  /** What a person can do next. */
  advice: Part;
}

/** It ended in a way that a person should hear of, or was approved and did not reach the branch. */
function wantsPerson({ next, state, began }: StoredRun): boolean {
  if (next.type !== 'end') return true;
  if (state.isCleaned) return false;
  const isRecent = Date.parse(began) + state.seconds * 1000 > Date.now() - ENDED_SHOWN_MS;
  return state.isApproved
    ? mayRetry(next.ending)
    : isRecent && ['blocked', 'rejected', 'unknown'].includes(next.ending);
}

export function openRuns({ journal, project }: Visit): OpenRun[] {
  if (!project) return [];
  return StoredRun.list(journal, RECENT_RUNS)
    .filter(wantsPerson)
    .map((run) => viewOf(project, run))
    .map((view) => ({ view, row: listed(view), advice: [causeHtml(view), runAdvice(view).map(adviceHtml)] }));
}

export function runsPage(visit: Visit): Page {
  const { journal, project } = visit;
  const { entries, pager } = paged('/runs', visit, { kind: 'run' });
  const rows = project ? entries.map(({ key }) => listed(viewOf(project, new StoredRun(journal, key)))) : [];
  const none = emptyUntil(
    visit,
    'No run yet',
    'Hand a contract to a worker, and follow its commands, its files and its verdict here.',
    'readback run --help',
  );
  const about = 'Contracts that were handed to a worker, newest first.';
  return { tab: '/runs', title: 'Runs', isLive: true, body: [heading('Runs', about), list(rows) || none, pager] };
}

function logHtml(events: readonly LoggedEvent[]): Part {
  const lines = events.map(({ time, kind, text }) => {
    const [prefix, tone] = EVENTS[kind];
    return html`<li><time>${new Date(time).toTimeString().slice(0, 8)}</time><span class="${tone}">${prefix}${text}</span></li>`;
  });
  return lines.length > 0 && html`<ul class="card log">${lines}</ul>`;
}

function attemptsHtml({ attempts }: RunView): Part {
  return checklist(
    attempts.map(({ verdict, files, strayed, report, leftOut = [] }, at) => [
      badge(verdict ?? 'not judged'),
      facts([
        [
          `Attempt ${at + 1}`,
          `${count(files.length, 'file')} changed${files.length > 0 ? `: ${listOf(files, 8)}` : ''}`,
        ],
        ['Strayed to', listOf(strayed, 8)],
        ['It claims', paragraph(report?.summary)],
        ['Its reason', paragraph(report?.reason)],
        ['Left over', bullets(report?.leftovers ?? [])],
        ['Left out', bullets(leftOut.map(({ item, reason }) => `${item}: ${reason}`))],
      ]),
    ]),
  );
}

/** Readback's own words, so each command in them can be copied. */
const adviceHtml = (text: string): Part =>
  html`<p>${text.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? command(piece) : piece))}</p>`;

export async function runPage({ journal, project, id, query }: Visit): Promise<Page | undefined> {
  if (!project || !journal.latest('run', id)) return undefined;
  const run = new StoredRun(journal, id);
  const view = viewOf(project, run);
  const { status, title, task, proposal, unknown, verdict, proofs } = view;
  const diff = verdict && (await readDiff(project.repository, verdict));
  const first = status === 'unknown' && !unknown ? ['See below what had no answer.'] : [];
  const advice = [...first, ...runAdvice(view)].map(adviceHtml);
  const events = readLiveLog(project, id, Number.POSITIVE_INFINITY);
  const shown = query.log === 'all' ? events : events.slice(-MOST_EVENTS);
  const whole =
    shown.length < events.length &&
    html`<p><a href="${runLink(id)}?log=all#activity" data-stop>The whole log</a> has ${count(events.length - shown.length, 'earlier line')}.</p>`;
  const log = section('Activity', [whole, logHtml(shown)]);
  const about = html`${id} · began ${when(view.began)} · worker ${view.worker} · from ${view.branch} at ${shortId(view.base)} · ${duration(view.seconds)} in finished steps`;
  return {
    tab: '/runs',
    title,
    isLive: run.next.type !== 'end',
    body: [
      banner(status, headlineOf(view), about),
      unknown && unknownHtml(unknown),
      advice.length > 0 && html`<div class="card pad stack">${advice}</div>`,
      section('You asked', html`<div class="card pad">${paragraph(task ?? capital(title))}</div>`),
      section(
        'It proposes',
        proposal &&
          html`<div class="card pad">${facts([
            ['What', paragraph(proposal.what)],
            ['Paths', proposal.paths.join(', ') || 'none'],
          ])}</div>`,
      ),
      status === 'running' && log,
      section('Before the work', !verdict && bullets(proofs.map((proof) => `${proof.id} ${proof.says}`))),
      section('Attempts', attemptsHtml(view)),
      verdict && verdictSections(verdict, { diff, isServed: true }),
      status !== 'running' && log,
    ],
  };
}
