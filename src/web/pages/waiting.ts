import { SIGNATURE_RULE } from '../../checks/signature.ts';
import type { ActionRequest } from '../../core/approval.ts';
import { RUN_ASKER } from '../../core/run/run.ts';
import type { Report } from '../../core/verdict.ts';
import { count, shortId } from '../../core/words.ts';
import { undelivered } from '../../flows/alerts/index.ts';
import { isAction, type Request } from '../../flows/approvals/requests.ts';
import { listWaiting } from '../../flows/approvals/terminal.ts';
import { readDiff } from '../../flows/ui/diff.ts';
import { readJobs } from '../../flows/ui/records.ts';
import { effectOf } from '../../report/approval.ts';
import { badge, bullets, command, type Html, html, paragraph, section } from '../../report/html/markup.ts';
import { findingHtml } from '../../report/html/verdict.ts';
import { empty, heading, list, type Page, type Visit } from '../layout.ts';
import { askingGrillings } from './grillings.ts';
import { undeliveredHtml } from './jobs.ts';
import { listedEntry } from './journal.ts';
import { openRuns, runLink } from './runs.ts';

const MOST_SHOWN = 50;

const approvalHtml = (request: Request): Html =>
  html`<p>${command(`readback approve ${request.code}`)}</p>${paragraph(`Approving ${effectOf(request)}.`, 'text dim')}`;

function actionHtml(request: ActionRequest, { journal }: Visit): Html {
  const { code, asker, action } = request;
  const isMerge = asker.agent === RUN_ASKER;
  const isHere = isMerge && journal.latest('run', asker.conversation);
  const who = isHere
    ? html`<a href="${runLink(asker.conversation)}">Run ${asker.conversation}</a>`
    : `${asker.agent} (conversation ${shortId(asker.conversation)})`;
  const losses = action.losses.map(({ says, details, unmeasured }) => [
    paragraph(`It ${says}.`),
    bullets(details),
    paragraph(unmeasured && `Not measured: ${unmeasured}`, 'text dim'),
  ]);
  return html`<article class="card finding warn stack" id="${code}">
<header>${badge('warn', isMerge ? 'merge' : 'action')} <span>${who} asks</span> <a class="rule" href="#${code}" data-stop>${code}</a></header>
<figure><figcaption>In ${action.folder}</figcaption><pre>${action.what}</pre></figure>
${losses}${bullets(action.reviews.map((review) => `Unanswered: ${review}`))}<footer>${approvalHtml(request)}</footer></article>`;
}

export async function waitingPage(visit: Visit): Promise<Page> {
  const { journal, project, cwd } = visit;
  const requests = await listWaiting({ cwd });
  const latest = project && journal.latest<Report>('verdict', project.repository.root);
  const hasFindings = requests.some((request) => !isAction(request));
  const diff = latest && hasFindings ? await readDiff(project.repository, latest.body) : undefined;
  const cards = requests.slice(0, MOST_SHOWN).map((request) => {
    if (isAction(request)) return actionHtml(request, visit);
    const { finding } = request;
    const shown = finding.rule === SIGNATURE_RULE ? { ...finding, next: undefined } : finding;
    return findingHtml(shown, diff, approvalHtml(request));
  });
  const rest = requests.length - cards.length;
  const questions = askingGrillings(journal);
  const broken = readJobs(journal, 1)
    .flatMap(({ runs }) => runs)
    .filter(({ body }) => body.verdict === 'block' || body.verdict === 'unknown');
  const alerts = undelivered(journal);
  const total = requests.length + questions.length + broken.length + alerts.length;
  const about = `${count(total, 'thing needs', 'things need')} you. This page only reads: you approve in a terminal of your own.`;
  const calm = empty(
    'Nothing waits for you',
    'A command that an agent may not run alone, a finding to approve, a question and a broken job all appear here as they happen.',
    journal.find({ limit: 1 }).length === 0 ? 'readback verify' : undefined,
  );
  return {
    tab: '/',
    title: 'Waiting',
    isLive: true,
    body: [
      heading('Waiting for you', total > 0 ? about : 'This page keeps itself up to date.'),
      total === 0 && calm,
      section('Approvals', [cards, rest > 0 && paragraph(`And ${rest} more, which \`readback approve\` lists.`)]),
      section('Questions', list(questions)),
      section('Broken jobs', list(broken.map(listedEntry))),
      undeliveredHtml(alerts),
      section('Open runs', list(openRuns(visit))),
      section('Latest verdict', latest && list([listedEntry(latest)])),
    ],
  };
}
