import { relative } from 'node:path';
import { count, listOf, shorten, shortId } from '../../core/words.ts';
import type { Masker } from '../../platform/secrets/masker.ts';
import { maskerForShowing } from '../../platform/secrets/showing.ts';
import type { Part } from '../../presentation/html/markup.ts';
import {
  badge,
  capital,
  checklist,
  facts,
  html,
  paragraph,
  section,
  sentence,
} from '../../presentation/html/markup.ts';
import type { Page, Visit } from '../../presentation/web/layout.ts';
import { emptyUntil, heading, list } from '../../presentation/web/layout.ts';
import { RUN_ASKER } from '../../services/approvals/approval.ts';
import { isAction, sentenceFor } from '../../services/approvals/requests.ts';
import type { Entry, Journal } from '../../services/journal/journal.ts';
import { listedEntries } from './page.ts';
import type { SpokenTurn } from './spoken.ts';
import { spokenIn, turnAt, turnsOf } from './spoken.ts';
import { agentTitle, outcomeOf } from './verdict-row.ts';

const LONGEST_WORDS = 4000;
const MOST_CONVERSATIONS = 30;

type Measured = Entry<'verdict' | 'refusal' | 'request'>;

export const conversationLink = (session: string): string => `/conversations/${encodeURIComponent(session)}`;

/** The conversation whose step was held. */
const askerOf = ({ kind, body }: Measured): { agent: string; session: string; transcript?: string } | undefined =>
  kind === 'request' && isAction(body) && body.asker.agent !== RUN_ASKER
    ? { agent: body.asker.agent, session: body.asker.conversation }
    : undefined;

export async function conversationsPage(visit: Visit): Promise<Page> {
  const latest = new Map<string, Entry<'verdict' | 'request'>>();
  for (const entry of visit.journal.each({ kind: 'verdict', holds: ['"stoppedAt":'] })) {
    const session = entry.body.turn?.session;
    if (session !== undefined && !latest.has(session)) latest.set(session, entry);
    if (latest.size === MOST_CONVERSATIONS) break;
  }
  for (const entry of visit.journal.find({ kind: 'request', holds: ['"asker":'], limit: MOST_CONVERSATIONS })) {
    const asker = askerOf(entry);
    if (asker && !latest.has(asker.session)) latest.set(asker.session, entry);
  }
  const newest = [...latest].sort(([, a], [, b]) => b.id - a.id).slice(0, MOST_CONVERSATIONS);
  const listed = await listedEntries(
    visit,
    newest.map(([, entry]) => entry),
  );
  const rows = listed.map((row, at) => ({ ...row, href: conversationLink(newest[at]?.[0] ?? '') }));
  const none = emptyUntil(
    visit,
    'No conversation yet',
    "With Readback's hooks in an agent, each turn that changes or claims something is checked, and appears here.",
    'readback init',
  );
  const about = `The latest ${MOST_CONVERSATIONS} conversations with agents, each by its last verdict, or else its last held step.`;
  return { tab: '/conversations', title: 'Conversations', body: [heading('Conversations', about), list(rows) || none] };
}

/** Oldest first. */
function measuredIn(journal: Journal, session: string): Measured[] {
  const named = JSON.stringify(session);
  return [
    ...journal.each({ kind: 'verdict', holds: [`"session":${named}`] }),
    ...journal.each({ kind: 'refusal', key: session }),
    ...journal.each({ kind: 'request', holds: [`"conversation":${named}`] }),
  ].sort((a, b) => a.id - b.id);
}

const timeOf = ({ kind, time, body }: Measured): number =>
  (kind !== 'request' && body.turn?.stoppedAt) || Date.parse(time);

function measureRow(journal: Journal, { id, kind, body }: Measured): [Part, Part] {
  const link = (text: string): Part => html`<a href="/journal/${id}" data-stop>${sentence(capital(text))}</a>`;
  if (kind === 'verdict') {
    const tests = body.checks.find((check) => check.id === 'tests')?.summary;
    return [badge(body.verdict), [link(outcomeOf(body)), paragraph(tests && `Tests: ${tests}`, 'text dim')]];
  }
  if (kind === 'refusal') return [badge('refused', 'sent back'), link(`for ${count(body.findings.length, 'finding')}`)];
  return [badge('warn', journal.latest('approval', body.fingerprint) ? 'approved' : 'held'), link(sentenceFor(body))];
}

async function turnHtml(
  { journal, project }: Visit,
  spoken: SpokenTurn | undefined,
  measured: Measured[],
  { masker, isJudgedLater }: { masker: Masker; isJudgedLater?: boolean },
): Promise<Part> {
  const words = async (text: string | undefined): Promise<Part> =>
    text && html`<p class="text">${shorten(await masker.mask(text), LONGEST_WORDS)}</p>`;
  const judged = measured.flatMap(({ kind, body }) => (kind === 'verdict' && body.changed?.paths) || []);
  const root = project?.repository.root;
  const edited = (spoken?.edited ?? []).map((path) =>
    root && path.startsWith(`${root}/`) ? relative(root, path) : path,
  );
  const told = facts([
    ['You asked', await words(spoken?.asked)],
    ['Changed', await words(listOf([...new Set([...judged, ...edited])], 20))],
    ['The agent said', await words(spoken?.said)],
  ]);
  const rows = checklist(measured.map((entry) => measureRow(journal, entry)));
  return [
    told && html`<div class="card pad">${told}</div>`,
    rows ||
      paragraph(
        isJudgedLater ? 'Its work was judged with a later turn.' : 'Readback recorded nothing in this turn.',
        'text dim',
      ),
  ];
}

export async function conversationPage(visit: Visit): Promise<Page | undefined> {
  const measured = measuredIn(visit.journal, visit.id);
  const records = measured.flatMap(({ kind, body }) => (kind !== 'request' && body.turn) || []);
  const record = records.at(-1) ?? measured.flatMap((entry) => askerOf(entry) ?? []).at(-1);
  if (!record) return undefined;
  const spoken = await spokenIn(record.transcript);
  const placed = measured.map((entry) => turnAt(spoken ?? [], timeOf(entry)));
  const within = (turn: SpokenTurn | undefined): Measured[] => measured.filter((_, at) => placed[at] === turn);
  const unplaced = within(undefined);
  const masker = await maskerForShowing(visit.project?.repository.root);
  const judged = new Set(records.flatMap((each) => turnsOf(spoken ?? [], each)));
  const turns: Part[] = [];
  for (const [at, turn] of (spoken ?? []).entries())
    turns.push(
      section(`Turn ${at + 1}`, await turnHtml(visit, turn, within(turn), { masker, isJudgedLater: judged.has(turn) })),
    );
  const title = `${agentTitle(record)}, conversation ${shortId(record.session)}`;
  const unread = record.transcript ? 'is gone or cannot be read' : 'is not known until a turn gets a verdict';
  const about = spoken
    ? "The words come from the agent's own transcript, with secrets masked."
    : `The agent's transcript ${unread}, so only what Readback measured is shown.`;
  return {
    tab: '/conversations',
    title,
    body: [
      heading(title, about),
      section('Measured', unplaced.length > 0 && (await turnHtml(visit, undefined, unplaced, { masker }))),
      turns,
    ],
  };
}
