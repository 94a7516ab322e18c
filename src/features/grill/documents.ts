import { linesOf, type PromptDocument } from '../../services/models/prompt-document.ts';
import type { Debate, Objection, Plan, Round, Turn } from './protocol/debate.ts';
import { rulingOn } from './protocol/objections.ts';
import { sourceOf } from './text/steps.ts';

/** What models said is no evidence. */
const UNCITABLE = ['debate', 'due'];

const document = (name: string, source: PromptDocument['place']['source'], lines: string[]): PromptDocument[] =>
  lines.length > 0 ? [{ name, place: { source }, lines: linesOf(lines.join('\n')) }] : [];

export const citable = (shown: readonly PromptDocument[]): PromptDocument[] =>
  shown.filter(({ name }) => !UNCITABLE.includes(name));

function planLines({ design, files, risks, behaviour }: Plan): string[] {
  const list = (title: string, items: string[]): string[] => items.map((item) => `${title}: ${item}`);
  return [design, ...list('File', files), ...list('Risk', risks), ...list('Behaviour', behaviour)];
}

function objectionLine({ id, by, severity, says, rules }: Objection): string {
  const kind =
    by === 'person' ? "the person's concern" : [severity, ...rules.map((rule) => `breaches ${rule}`)].join(', ');
  return `${id} (${kind}): ${says}`;
}

const RULINGS: Partial<Record<Turn['is'], string>> = {
  upholds: 'The person has ruled that the plan must change to meet it.',
  waives: 'The person accepts this risk.',
};

/** An objection with all that it rests on, for whoever must answer or rule on it. */
export function dueLines({ rounds }: Debate, objection: Objection): string[] {
  const { id, citations, unseen } = objection;
  return [
    objectionLine(objection),
    ...citations.map((one) => `  It cites ${sourceOf(one)}: ${one.quote.replace(/\n/g, '\n    ')}`),
    ...(unseen ? [`  Not found in the project or the plan: ${unseen.join(', ')}`] : []),
    ...[RULINGS[rulingOn(rounds, id) ?? 'nothing'] ?? []].flat().map((text) => `  ${text}`),
  ];
}

function roundLines({ number, advocate, defences, turns, concerns, syntheses }: Round, isOver: boolean): string[] {
  const dispositions = isOver ? (syntheses.at(-1)?.dispositions ?? []) : [];
  return [
    `Round ${number}`,
    ...(advocate?.attacks ?? []).map(objectionLine),
    ...(advocate?.repeats ?? []).map(({ of, says }) => `The advocate repeats ${of}: ${says}`),
    ...defences
      .flat()
      .map(({ id, concedes, says }) => `The proposer ${concedes ? 'concedes' : 'disputes'} ${id}: ${says}`),
    ...turns.flatMap(({ asked, text, is, reply }) => {
      if (is === 'question')
        return [`The person asks: ${text}`, ...(reply ? [`The proposer answers: ${reply.says}`] : [])];
      return is === 'nothing' ? [] : `To "${asked}" the person says: ${text}`;
    }),
    ...concerns.map(objectionLine),
    ...dispositions.map(({ id, outcome, says }) => `The synthesizer calls ${id} ${outcome}: ${says}`),
  ];
}

/** What every role sees beside the dossier. `isOver` says whether the last round's synthesis counts yet. */
export function debateDocuments(idea: string, { rounds }: Debate, isOver: boolean, due: string[]): PromptDocument[] {
  const last = rounds.at(-1);
  const plan = (isOver && last?.syntheses.at(-1)?.plan) || last?.plan;
  return [
    ...document('idea', 'turn', [idea]),
    ...document('proposal', 'proposal', plan ? planLines(plan) : []),
    ...document(
      'debate',
      'output',
      rounds.flatMap((round) => roundLines(round, isOver || round !== last)),
    ),
    ...document('due', 'output', due),
  ];
}
