import { fenced, inline } from '../../../presentation/markdown-text.ts';
import type { Objection, Plan, Round } from '../protocol/debate.ts';
import type { GrillResult, Settled } from '../protocol/result.ts';
import { costLines, criteriaLines, DECISION_WORDS } from './result.ts';
import { sourceOf } from './steps.ts';

const list = (items: string[]): string[] =>
  items.length > 0 ? [items.map((item) => `- ${inline(item.replace(/\s+/g, ' '))}`).join('\n')] : [];
const section = (title: string, items: string[]): string[] => [
  `## ${title}`,
  ...(items.length > 0 ? list(items) : ['None.']),
];

function objection({ id, by, severity, says, citations, rules }: Objection): string {
  const kind = by === 'person' ? 'the person' : [severity, ...rules].join(', ');
  return `${id} (${kind}): ${says}${citations.map((one) => ` [${sourceOf(one)}: "${one.quote.trim()}"]`).join('')}`;
}

const settled = (one: Settled): string => `${objection(one)}${one.answer ? ` Answer: ${one.answer}` : ''}`;

function planItems({ design, files, behaviour, risks }: Plan): string[] {
  return [
    `Design: ${design}`,
    `Files: ${files.join(', ')}`,
    ...behaviour.map((text) => `Expected: ${text}`),
    ...risks.map((text) => `Risk: ${text}`),
  ];
}

function roundBlocks({ number, plan, advocate, defences, turns, syntheses }: Round): string[] {
  const { dispositions = [], dropped = [] } = syntheses.at(-1) ?? {};
  return [
    `### Round ${number}`,
    ...list([
      `Proposal: ${plan.design}`,
      ...(advocate?.attacks ?? []).map(objection),
      ...(advocate?.repeats ?? []).map(({ of, says }) => `Repeats ${of}: ${says}`),
      ...(advocate?.invalid ?? []).map(({ why, says }) => `Thrown out, as ${why}: ${says}`),
      ...(advocate?.hasAnswered === false ? ['The advocate gave no answer that could be confirmed.'] : []),
      ...defences.flat().map(({ id, concedes, says }) => `${id} ${concedes ? 'conceded' : 'disputed'}: ${says}`),
      ...turns.map(({ asked, text, reply }) =>
        reply ? `The person asked: ${text} Answer: ${reply.says}` : `${asked} The person: ${text || '(no concern)'}`,
      ),
      ...dispositions.map(({ id, outcome, says }) => `${id} ${outcome}: ${says}`),
      ...dropped.map(({ id, why }) => `${id} stays open: ${why}.`),
    ]),
  ];
}

export function grillMarkdown(result: GrillResult): string {
  const blocks = [
    `# Grilling: ${DECISION_WORDS[result.decision].toLowerCase()}`,
    inline(result.whyItEnded),
    '## The idea',
    fenced('text', result.idea.split(/\r?\n/)),
    ...section('Reasons', result.reasons),
    ...(result.plan ? section('The plan', planItems(result.plan)) : []),
    ...section('Rejected alternatives', result.rejectedAlternatives),
    ...section('Accepted risks', result.acceptedRisks.map(settled)),
    ...section('Surviving objections', result.survivingObjections.map(settled)),
    ...(result.proofs.length > 0 ? section('Criteria', criteriaLines(result)) : []),
    ...(result.lessons.length > 0 ? section('Proposed lessons', result.lessons) : []),
    ...section('Cost', costLines(result)),
    '## The rounds',
    ...result.rounds.flatMap(roundBlocks),
  ];
  return `${blocks.join('\n\n')}\n`;
}
