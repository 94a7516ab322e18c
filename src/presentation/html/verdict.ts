import { basename } from 'node:path';
import type { Finding } from '../../core/finding.ts';
import { type SeatReport, usageInWords } from '../../core/usage.ts';
import type { AskedItem, CheckReport, CriterionResult, Report, Unknown } from '../../core/verdict.ts';
import { count, listOf, shortId } from '../../core/words.ts';
import { approvalHint, outline, placeOf } from '../outline.ts';
import { changeHtml, evidenceHtml } from './diff.ts';
import {
  badge,
  banner,
  bullets,
  capital,
  checklist,
  command,
  type Html,
  html,
  type Part,
  paragraph,
  section,
  sentence,
  toneOf,
} from './markup.ts';
import type { Diff } from './read-diff.ts';

const MOST_FINDINGS = 200;

export interface Surroundings {
  diff?: Diff;
  /** In the browser view, where what each model was sent can be opened. A report to pass on holds no prompt. */
  isServed?: boolean;
  /** Stands right under the headline. */
  lead?: Part;
}

function approvalHtml(finding: Finding): Part {
  const hint = approvalHint(finding);
  if (!hint || finding.approval?.approvedAt) return paragraph(hint);
  return html`<p>If it is intended, a person can run ${command(`readback approve ${finding.approval?.code}`)}</p>`;
}

/** `closing` stands in place of the hint on approval. */
export function findingHtml(finding: Finding, diff?: Diff, closing: Part = approvalHtml(finding)): Html {
  const { id, severity, rule, message, evidence, next } = finding;
  const advice = [next && html`<p><b>Next:</b> ${sentence(next)}</p>`, closing].filter(Boolean);
  return html`<article class="card finding ${toneOf(severity)}" id="${id}">
<header>${finding.approval?.approvedAt && severity !== 'note' ? badge('note', 'approved') : badge(severity)} <code>${placeOf(finding)}</code> <a class="rule" href="#${id}" data-stop>${rule}</a></header>
<p class="text lead">${sentence(message)}</p>${evidenceHtml(evidence, diff, finding)}
${advice.length > 0 && html`<footer>${advice}</footer>`}</article>`;
}

export function findingsHtml(findings: readonly Finding[], diff?: Diff): Part[] {
  const hidden = findings.length - MOST_FINDINGS;
  return [
    findings.slice(0, MOST_FINDINGS).map((finding) => findingHtml(finding, diff)),
    hidden > 0 && paragraph(`And ${count(hidden, 'more finding')}; \`--format json\` lists them all.`, 'text dim'),
  ];
}

export function unknownHtml({ check, reason, next, output }: Unknown & { check?: string }): Html {
  return html`<article class="card finding unknown"><header>${badge('unknown')} <span class="rule">${check}</span></header>
<p class="text lead">${sentence(reason)}</p>${output && evidenceHtml([{ source: 'output', quote: output }])}
${next && html`<footer><p><b>Next:</b> ${sentence(next)}</p></footer>`}</article>`;
}

function itemsHtml(items: readonly AskedItem[], diff: Diff | undefined): Part {
  return checklist(
    items.map(({ status, what, evidence }) => {
      const place = placeOf(evidence.find(({ file }) => file !== undefined) ?? {});
      return [
        badge(status),
        html`<details ${status !== 'shown' && 'open'}><summary data-stop>${capital(what)} <code class="dim">${place}</code></summary>${evidenceHtml(evidence, diff)}</details>`,
      ];
    }),
  );
}

function criteriaHtml(criteria: readonly CriterionResult[]): Part {
  return checklist(
    criteria.map(({ id, says, hidden, status, shows }) => [
      badge(status),
      html`<p>${says && sentence(says)} <code class="dim">${id}${hidden && ', hidden from the worker'}</code></p>${paragraph(shows, 'text dim')}`,
    ]),
  );
}

export function seatsHtml(seats: readonly (SeatReport & { role: string })[], isServed: boolean | undefined): Part {
  return checklist(
    seats.map((seat) => {
      const calls = seat.exchanges.map(
        (file, at, { length }) =>
          html`<a href="/exchanges/${basename(file)}" data-stop>${length > 1 ? `Call ${at + 1}` : 'Read what it was sent, and its answer'}</a> `,
      );
      return [
        html`<b>${seat.role}</b>`,
        html`<p>${seat.seat} <span class="dim">(${seat.family}): ${seat.confirmed} confirmed by code, ${seat.invented} dropped as invented; ${usageInWords(seat)}</span></p>${isServed && html`<p class="links">${calls}</p>`}`,
      ];
    }),
  );
}

function checksHtml(checks: readonly CheckReport[]): Part {
  return checklist(
    checks.map(({ id, status, summary, details }) => [
      badge(status),
      html`<p class="check"><b>${id}</b> <span>${sentence(summary)}${details.map((detail) => html`<span class="dim detail">${sentence(detail)}</span>`)}</span></p>`,
    ]),
  );
}

/** All of a verdict below its headline. */
export function verdictSections(report: Report, { diff, isServed }: Surroundings): Part[] {
  const { findings, alreadyFailing, unknown, items, checks, leftOut } = outline(report);
  const having = (isBlock: boolean): Finding[] => findings.filter(({ severity }) => (severity === 'block') === isBlock);
  const seats = checks.flatMap(({ id, seats = [] }) => seats.map((seat) => ({ ...seat, role: id })));
  const whole = report.base
    ? `git diff ${shortId(report.base)} ${shortId(report.tree)}`
    : `git ls-tree -r ${shortId(report.tree)}`;
  const pruned = paragraph(
    'git no longer has the files of this change, so only the quoted lines are shown.',
    'text dim',
  );
  return [
    section('Findings', [
      findingsHtml(having(true), diff),
      unknown.map(unknownHtml),
      findingsHtml(having(false), diff),
    ]),
    section('Already failing on the base', findingsHtml(alreadyFailing, diff)),
    section('Asked for', itemsHtml(items, diff)),
    section('Criteria', criteriaHtml(checks.flatMap(({ criteria }) => criteria ?? []))),
    section('What the models saw', seatsHtml(seats, isServed)),
    section('The change', diff ? changeHtml(diff, whole) : pruned),
    section('Examined', checksHtml(checks)),
    section('Left out', bullets(leftOut.map(({ items, reason }) => `${listOf(items, 20)}: ${reason}`))),
  ];
}

/** `origin` says where and when it was reached. */
export function verdictHtml(report: Report, origin: Part, surroundings: Surroundings): Part {
  const { headline, base } = outline(report);
  return [
    banner(report.verdict, headline, html`${origin} · tree ${shortId(report.tree)} · base ${base}`),
    surroundings.lead,
    verdictSections(report, surroundings),
  ];
}
