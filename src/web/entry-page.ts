import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { drillHtml } from '../features/drift/index.ts';
import { grillingPage } from '../features/grill/index.ts';
import { againCommand, approvedHtml, conversationLink, entryText, withLaterApprovals } from '../features/log/index.ts';
import { runLink, runPage } from '../features/run/index.ts';
import { watchHtml } from '../features/watch/index.ts';
import { capital, html, type Part, section } from '../presentation/html/markup.ts';
import { readDiff } from '../presentation/html/read-diff.ts';
import { verdictHtml } from '../presentation/html/verdict.ts';
import { empty, heading, type Page, type Visit, when } from '../presentation/web/layout.ts';
import type { Entry } from '../services/journal/journal.ts';
import { readExchange } from './exchange.ts';

const preformatted = (text: string): Part => html`<div class="card pad"><pre>${text}</pre></div>`;

async function verdictPage({ id, key, time, body }: Entry<'verdict'>, { journal, project }: Visit): Promise<Page> {
  const diff = project && (await readDiff(project.repository, body));
  const run = /^run (\S+)$/.exec(key)?.[1];
  const latest = journal.latest('verdict', key)?.id;
  const place = run ? html`<a href="${runLink(run)}">${key}</a>` : basename(key);
  const newer = latest !== id && html` · <a href="/journal/${latest}">a newer verdict exists</a>`;
  const { report, isAllApproved } = withLaterApprovals(journal, body);
  const next = run ? `readback run --resume ${run}` : againCommand(body);
  const approved = isAllApproved && latest === id && approvedHtml(next);
  const talk = body.turn && html` · <a href="${conversationLink(body.turn.session)}">its conversation</a>`;
  return {
    folder: !run && existsSync(key) ? key : undefined,
    tab: '/verdicts',
    title: `Verdict ${id}: ${body.verdict}`,
    body: verdictHtml(report, html`${when(time)} in ${place}${talk}${newer}`, { diff, isServed: true, lead: approved }),
  };
}

export async function entryPage(visit: Visit): Promise<Page | undefined> {
  const [entry] = /^\d{1,15}$/.test(visit.id) ? visit.journal.find({ id: Number(visit.id), limit: 1 }) : [];
  if (!entry) return undefined;
  const { id, kind, key, time, body } = entry;
  if (kind === 'verdict') return verdictPage(entry, visit);
  if (kind === 'run' && visit.project) return runPage({ ...visit, id: key });
  if (kind === 'grill' || kind === 'grill-result') return grillingPage({ ...visit, id: key });
  if (kind === 'watch') return { tab: '/jobs', title: `Job ${key}`, body: watchHtml(entry) };
  const text = entryText(entry);
  return {
    tab: '/journal',
    title: `Entry ${id}`,
    body: [
      heading(`Entry ${id}`, html`${kind} · ${when(time)}`),
      kind === 'drill' ? drillHtml(body) : preformatted(text),
      html`<details class="card pad"><summary data-stop>As it is stored</summary><pre>${JSON.stringify(body, null, 2)}</pre></details>`,
    ],
  };
}

export async function exchangePage({ journal, id }: Visit): Promise<Page> {
  const exchange = await readExchange(journal, id);
  const title = 'What the model saw';
  if (!exchange)
    return { title, body: empty('This call is no longer kept', 'Only the latest calls to models are kept in full.') };
  const parts = exchange.parts.map(({ name, text }) => section(capital(name), text && preformatted(text)));
  return { title, body: [heading(title, exchange.facts.join(' · ')), parts] };
}
