import { shortId } from '../core/words.ts';
import { listWaiting } from '../features/approve/index.ts';
import { waitingGrillings } from '../features/grill/index.ts';
import {
  againCommand,
  approvedHtml,
  conversationLink,
  listedEntries,
  standingBlocks,
  withLaterApprovals,
} from '../features/log/index.ts';
import { type OpenRun, openRuns, runLink } from '../features/run/index.ts';
import { troubledJobs, undeliveredHtml } from '../features/watch/index.ts';
import { worktreeAround } from '../platform/git/head-moves.ts';
import { anchorOf, badge, bullets, command, type Html, html, paragraph, section } from '../presentation/html/markup.ts';
import { readDiff } from '../presentation/html/read-diff.ts';
import { findingHtml } from '../presentation/html/verdict.ts';
import { effectOf } from '../presentation/text/approval.ts';
import { empty, heading, list, type Page, type Visit } from '../presentation/web/layout.ts';
import { undelivered } from '../services/alerts/index.ts';
import type { ActionRequest } from '../services/approvals/approval.ts';
import { RUN_ASKER, SIGNATURE_RULE } from '../services/approvals/approval.ts';
import { isAction, type Request, requestByCode } from '../services/approvals/requests.ts';

const MOST_SHOWN = 50;

const approvalHtml = (request: Request): Html =>
  html`<p>${command(`readback approve ${request.code}`)}</p>${paragraph(`Approving ${effectOf(request)}.`, 'text dim')}`;

/** Without `runs` it is of another repository, which has its pages elsewhere. */
function actionHtml(request: ActionRequest, runs?: readonly OpenRun[]): Html {
  const { code, asker, action } = request;
  const { reviews } = action;
  const isMerge = asker.agent === RUN_ASKER;
  const run = isMerge ? runs?.find(({ view }) => view.id === asker.conversation) : undefined;
  const name = isMerge ? `Run ${asker.conversation}` : `${asker.agent} (conversation ${shortId(asker.conversation)})`;
  const who = runs ? html`<a href="${(isMerge ? runLink : conversationLink)(asker.conversation)}">${name}</a>` : name;
  const losses = action.losses.map(({ says, details, unmeasured }) => [
    paragraph(`It ${says}.`),
    bullets(details),
    paragraph(unmeasured && `Not measured: ${unmeasured}`, 'text dim'),
  ]);
  return html`<article class="card finding warn stack" id="${code}">
<header>${badge('warn', isMerge ? 'merge' : 'action')} <span>${who} asks</span> <a class="rule" href="#${code}" data-stop>${code}</a></header>
<figure><figcaption>In ${action.folder}</figcaption><pre>${action.what}</pre></figure>
${losses}${reviews.length > 0 && html`<div class="dim detail"><h3>Unanswered comments on it</h3>${bullets(reviews)}</div>`}<footer>${run?.advice ?? approvalHtml(request)}</footer></article>`;
}

export async function waitingPage(visit: Visit): Promise<Page> {
  const { journal, project, cwd } = visit;
  const requests = await listWaiting({ cwd });
  const latest = project && journal.latest('verdict', project.repository.root);
  const runs = openRuns(visit);
  const grillings = waitingGrillings(journal);
  const isOfGrilling = ({ code }: Request): boolean => grillings.some((one) => one.code === code);
  const findings = requests.flatMap((request) => (isAction(request) || isOfGrilling(request) ? [] : request));
  const diff = latest && findings.length > 0 ? await readDiff(project.repository, latest.body) : undefined;
  const isHere = ({ code, fingerprint, action }: ActionRequest): boolean =>
    requestByCode(journal, code)?.body.fingerprint === fingerprint || worktreeAround(action.folder) === undefined;
  const actions = requests.filter(isAction).filter(isHere);
  const elsewhere = requests.filter(isAction).filter((request) => !actions.includes(request));
  const cards = findings.slice(0, MOST_SHOWN).map((request) => {
    const { finding } = request;
    const shown = finding.rule === SIGNATURE_RULE ? { ...finding, next: undefined } : finding;
    return findingHtml(shown, diff, approvalHtml(request));
  });
  const rest = findings.length - cards.length;
  const more = rest > 0 && paragraph(`And ${rest} more, which \`readback approve\` lists.`);
  const asking = grillings.filter(({ code }) => !code).map(({ row }) => row);
  const unsigned = requests.flatMap((request) => {
    const row = grillings.find(({ code }) => code === request.code)?.row;
    return row ? [[list([row]), html`<div class="card pad stack">${approvalHtml(request)}</div>`]] : [];
  });
  const isAsked = ({ view }: OpenRun): boolean => requests.some(({ code }) => code === view.approval?.code);
  const stalled = runs.filter((run) => run.view.status !== 'running' && !isAsked(run));
  const approved =
    latest && withLaterApprovals(journal, latest.body).isAllApproved ? [approvedHtml(againCommand(latest.body))] : [];
  const standing = await listedEntries(visit, project ? await standingBlocks(journal, project.repository.root) : []);
  const broken = troubledJobs(journal);
  const alerts = undelivered(journal);
  // What holds somebody up comes first.
  const groups = (
    [
      ['Actions', actions.length, actions.map((request) => actionHtml(request, runs))],
      [
        'Runs',
        stalled.length,
        stalled.map(({ row, advice }) => [list([row]), html`<div class="card pad stack">${advice}</div>`]),
      ],
      ['Questions', asking.length, list(asking)],
      ['Contracts to sign', unsigned.length, unsigned],
      ['Broken jobs', broken.length, list(broken)],
      ['Undelivered alerts', alerts.length, undeliveredHtml(alerts)],
      ['Findings', findings.length, [cards, more]],
      ['Blocks that still stand', standing.length, list(standing)],
      ['Approved findings', approved.length, approved],
    ] as const
  ).filter(([, amount]) => amount > 0);
  const jumps = groups.map(([title, amount]) => html`<a href="#${anchorOf(title)}">${title} <b>${amount}</b></a>`);
  const calm = empty(
    'Nothing waits for you',
    'A command that an agent may not run alone, a finding to approve, a question and a broken job all appear here as they happen.',
    project && journal.find({ limit: 1 }).length === 0 ? 'readback verify' : undefined,
  );
  const total = groups.reduce((sum, [, amount]) => sum + amount, 0);
  return {
    tab: '/',
    title: total > 0 ? `(${total}) Waiting` : 'Waiting',
    isLive: true,
    body: [
      heading('Waiting for you', 'This page only reads. You approve in a terminal of your own.'),
      total === 0 && calm,
      groups.length > 1 && html`<p class="jumps">${jumps}</p>`,
      groups.map(([title, , body]) => section(title, body)),
      section('Open runs', list(runs.filter((run) => !stalled.includes(run)).map(({ row }) => row))),
      section('Latest verdict', latest && list(await listedEntries(visit, [latest]))),
      section(
        'In other repositories',
        elsewhere.map((request) => actionHtml(request)),
      ),
    ],
  };
}
