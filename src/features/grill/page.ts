import type { Unknown } from '../../core/verdict.ts';
import { count, shorten } from '../../core/words.ts';
import { evidenceHtml } from '../../presentation/html/diff.ts';
import {
  badge,
  banner,
  bullets,
  command,
  facts,
  type Html,
  html,
  type Part,
  paragraph,
  section,
  sentence,
  toneOf,
} from '../../presentation/html/markup.ts';
import { seatsHtml, unknownHtml } from '../../presentation/html/verdict.ts';
import { emptyUntil, heading, type Listed, list, type Page, type Visit, when } from '../../presentation/web/layout.ts';
import { paged } from '../../presentation/web/pager.ts';
import { approvalOf } from '../../services/approvals/requests.ts';
import type { Entry, Journal } from '../../services/journal/journal.ts';
import type { Objection, Plan, Round, Turn } from './protocol/debate.ts';
import { nextStep } from './protocol/protocol.ts';
import type { GrillResult, Settled } from './protocol/result.ts';
import { Grilling } from './store.ts';
import { criteriaLines, DECISION_WORDS } from './text/result.ts';

const RECENT = 20;
const LONGEST_TITLE = 160;

const resultOf = (journal: Journal, id: string): GrillResult | undefined => journal.latest('grill-result', id)?.body;

function questionOf({ debate }: Grilling): string | undefined {
  const step = nextStep(debate);
  return 'question' in step ? step.question : undefined;
}

const listed = ({ key, time, body }: Entry<'grill'>, status: string, detail: string): Listed => ({
  href: `/grillings/${encodeURIComponent(key)}`,
  status: badge(status),
  title: shorten(body.idea, LONGEST_TITLE),
  detail,
  time,
});

/** Why its last step failed, unless it has gone on since. */
function faultOf(journal: Journal, id: string): Unknown | undefined {
  const fault = journal.latest('grill-fault', id);
  return fault && fault.id > (journal.latest('grill-step', id)?.id ?? 0) ? fault.body : undefined;
}

/** The code under which its contract waits for a signature. */
function unsignedCodeOf(journal: Journal, id: string): string | undefined {
  const [draft] = journal.find({ kind: 'draft', holds: [id], limit: 1 });
  return draft && !approvalOf(journal, draft.body.fingerprint) ? draft.body.code : undefined;
}

export interface WaitingGrilling {
  row: Listed;
  /** Set for a contract that waits for its signature. */
  code?: string;
}

export function waitingGrillings(journal: Journal): WaitingGrilling[] {
  return journal.find({ kind: 'grill', limit: RECENT }).flatMap((entry): WaitingGrilling[] => {
    const { key } = entry;
    if (resultOf(journal, key)) {
      const code = unsignedCodeOf(journal, key);
      return code ? [{ row: listed(entry, 'to sign', 'Its contract waits for your signature.'), code }] : [];
    }
    const fault = faultOf(journal, key);
    const question = questionOf(new Grilling(journal, key));
    if (fault && !question) return [{ row: listed(entry, 'unknown', fault.reason) }];
    return question ? [{ row: listed(entry, 'unfinished', question) }] : [];
  });
}

export function grillingsPage(visit: Visit): Page {
  const { entries, pager } = paged('/grillings', visit, { kind: 'grill' });
  const rows = entries.map((entry) => {
    const result = resultOf(visit.journal, entry.key);
    return listed(entry, result?.decision ?? 'unfinished', result?.whyItEnded ?? entry.key);
  });
  const none = emptyUntil(
    visit,
    'Nothing has been grilled',
    'Have models challenge a plan before it is built, and read the attacks and answers here, round by round.',
    'readback grill --help',
  );
  const about = 'Plans that were grilled, newest first.';
  return { tab: '/grillings', title: 'Grillings', body: [heading('Grillings', about), list(rows) || none, pager] };
}

const planHtml = ({ design, files, behaviour, risks }: Plan): Part => [
  paragraph(design),
  facts([
    ['Files', files.length > 0 && html`<code>${files.join(', ')}</code>`],
    ['Expected', behaviour.map((text) => paragraph(text))],
    ['Risks', risks.map((text) => paragraph(text))],
  ]),
];

function objectionHtml({ id, by, severity, says, citations, rules }: Objection, answer: Part): Html {
  const kind = by === 'person' ? badge(severity, 'your concern') : badge(severity);
  const breach = rules.length > 0 && html` <span class="dim">against ${rules.join(', ')}</span>`;
  return html`<div class="objection ${toneOf(severity)}"><p><b>${id}</b> ${kind}${breach}</p>${paragraph(says)}${evidenceHtml(citations)}${answer}</div>`;
}

function turnHtml({ asked, text, reply }: Turn): Part {
  const backing = reply?.citations.length
    ? evidenceHtml(reply.citations)
    : paragraph('No confirmed citation backs this.', 'text dim');
  const answer = reply && [html`<p class="text"><b>The proposer:</b> ${sentence(reply.says)}</p>`, backing];
  return [html`<p class="text"><span class="dim">${asked}</span> ${text || 'No concern.'}</p>`, answer];
}

function roundHtml({ number, plan, advocate, defences, turns, concerns, syntheses, choice }: Round): Part {
  const step = (title: string, body: Part): Part => body && html`<div class="step"><h3>${title}</h3>${body}</div>`;
  const defenceOf = ({ id }: Objection): Part[] =>
    defences
      .flat()
      .filter((defence) => defence.id === id)
      .map(
        ({ concedes, says }) =>
          html`<p class="text"><b>The proposer ${concedes ? 'concedes' : 'disputes it'}:</b> ${sentence(says)}</p>`,
      );
  const none = advocate?.hasAnswered ? 'No new valid attack.' : 'It gave no answer that could be confirmed.';
  const attacks = advocate && [
    advocate.attacks.map((attack) => objectionHtml(attack, defenceOf(attack))),
    advocate.attacks.length === 0 && paragraph(none),
    advocate.repeats.map(({ of, says }) => paragraph(`${of} is said to apply still: ${says}`, 'text dim')),
    advocate.invalid.map(({ why, says }) => paragraph(`Thrown out, as ${why}: ${says}`, 'text dim')),
  ];
  const synthesis = syntheses.at(-1);
  const account = synthesis && [
    synthesis.dispositions.map(({ id, outcome, says, citations }) => [
      html`<p class="text"><b>${id}</b> ${badge(outcome)} ${sentence(says)}</p>`,
      evidenceHtml(citations),
    ]),
    synthesis.dropped.map(({ id, why }) => html`<p><b>${id}</b> ${badge('open')} Not accounted for: ${why}.</p>`),
    synthesis.dispositions.length + synthesis.dropped.length === 0 && paragraph('Nothing to account for.'),
  ];
  const yours = turns.length > 0 && [turns.map(turnHtml), concerns.map((one) => objectionHtml(one, defenceOf(one)))];
  const steps = [
    step('The proposal', planHtml(plan)),
    step('The advocate', attacks),
    step('You', yours),
    step('The synthesizer', account),
    step(
      'Your choice',
      choice && paragraph(choice === 'accept' ? 'Accept it as it stands.' : 'Go on for more rounds.'),
    ),
  ];
  return section(`Round ${number}`, html`<div class="card" tabindex="-1" data-stop>${steps}</div>`);
}

function resultHtml(result: GrillResult): Part {
  const settled = (all: Settled[]): Part =>
    all.map((one) => objectionHtml({ ...one, citations: [] }, paragraph(one.answer, 'text dim')));
  const grounds = facts([
    ['Reasons', result.reasons.map((text) => paragraph(text))],
    ['Rejected', result.rejectedAlternatives.map((text) => paragraph(text))],
    ['Accepted risks', settled(result.acceptedRisks)],
    ['Still objected', settled(result.survivingObjections)],
    ['Criteria', criteriaLines(result).map((text) => paragraph(text))],
    ['Lessons', result.lessons.map((text) => paragraph(text))],
  ]);
  const plan = result.plan && result.decision !== 'killed' && planHtml(result.plan);
  return section('The result', html`<div class="card pad stack">${plan}${grounds}</div>`);
}

export function grillingPage({ journal, id }: Visit): Page | undefined {
  const entry = journal.latest('grill', id);
  if (!entry) return undefined;
  const grilling = new Grilling(journal, id);
  const { idea, seats } = grilling.opening;
  const { rounds, dossier, spent } = grilling.debate;
  const result = resultOf(journal, id);
  const question = !result && questionOf(grilling);
  const fault = !result && !question && faultOf(journal, id);
  const code = unsignedCodeOf(journal, id);
  const about = html`${id} · began ${when(entry.time)} · ${count(rounds.length, 'round')}${seats.length > 0 && ` · ${seats.join(', ')}`}`;
  const known = dossier && [
    ...dossier.facts.map(({ says }) => says),
    ...dossier.unknowns.map((text) => `Not known: ${text}`),
  ];
  return {
    tab: '/grillings',
    title: shorten(idea, LONGEST_TITLE),
    isLive: !result,
    body: [
      result
        ? banner(result.decision, result.whyItEnded, about, DECISION_WORDS[result.decision])
        : banner(
            'unfinished',
            question ? 'a question waits for you' : fault ? 'a step had no answer' : 'it has not ended yet',
            about,
          ),
      fault && unknownHtml(fault),
      code &&
        html`<div class="card pad"><p>Its contract waits for your signature: ${command(`readback approve ${code}`)}</p></div>`,
      !result &&
        html`<div class="card pad stack">${question && paragraph(question)}<p>${command(`readback grill --resume ${id}`)}</p></div>`,
      section('The idea', [
        html`<div class="card pad">${paragraph(idea)}</div>`,
        known &&
          html`<details class="card pad stack"><summary data-stop>What Readback read for itself</summary>${bullets(known)}</details>`,
      ]),
      result && resultHtml({ criteria: grilling.debate.drafts.at(-1)?.draft?.criteria, ...result }),
      rounds.map(roundHtml),
      section('What the models saw', seatsHtml(result?.cost ?? spent, true)),
    ],
  };
}
