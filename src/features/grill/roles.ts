import type * as z from 'zod/mini';
import type { Citation } from '../../core/citation.ts';
import { reportOf, type Seat } from '../../core/seat.ts';
import type { Unknown } from '../../core/verdict.ts';
import { inquire } from '../../services/inquiry/inquiry.ts';
import type { LookUp } from '../../services/inquiry/look-up.ts';
import {
  type ClaimedCitation,
  confirmItem,
  type PromptDocument,
  presentDocument,
} from '../../services/models/prompt-document.ts';
import { sortAttacks } from './attacks.ts';
import { tidyDraft } from './contract.ts';
import { untried } from './criteria.ts';
import { citable, debateDocuments, dueLines } from './documents.ts';
import { ATTACK, DEFEND, DRAFT, EMPTY_CHANGE, PROPOSE, REPLY, SYNTHESIZE } from './prompts.ts';
import type { Debate, GrillEvent, Round } from './protocol/debate.ts';
import { checkAccount, toAccountFor, undefended } from './protocol/objections.ts';
import type { Step } from './protocol/protocol.ts';
import { needsRedraft } from './protocol/protocol.ts';

export const ROLE_OF = {
  propose: 'proposer',
  attack: 'advocate',
  defend: 'proposer',
  reply: 'proposer',
  synthesize: 'synthesizer',
  draft: 'synthesizer',
  try: 'advocate',
} as const;

export type ModelStep = keyof typeof ROLE_OF;
export type Role = (typeof ROLE_OF)[ModelStep];

export interface RoleInput {
  idea: string;
  debate: Debate;
  /** A new one, so that its usage is this step's. */
  seat: Seat;
  lookUp(request: LookUp): Promise<PromptDocument[]>;
  mayRun: boolean;
}

export interface Heard {
  event: GrillEvent;
  failure?: Unknown;
}

/** Where not all fits: the rules, then what the roles asked to see, then the rest of the dossier. */
function backgroundOf({ dossier, lookedUp }: Debate): PromptDocument[] {
  const { exhibits = [], rules = [] } = dossier ?? {};
  const isRule = ({ name }: PromptDocument): boolean => rules.some(({ id }) => id === name);
  const distinct = new Map(lookedUp.map((document) => [presentDocument(document), document]));
  return [...exhibits.filter(isRule), ...distinct.values(), ...exhibits.filter((one) => !isRule(one))];
}

function redraftLines({ draft, proofs = [], trial }: Debate['drafts'][number]): string[] {
  const change = trial?.change ? [`That change: ${JSON.stringify(trial.change.edits)}`] : [];
  return [
    ...proofs.filter(needsRedraft).map(({ id, says }) => `The criterion ${id} of your last draft ${says}. Replace it.`),
    ...(trial?.result === 'passes' ? [`${trial.says} Add or sharpen a criterion, so that it fails.`, ...change] : []),
    `Your last draft: ${JSON.stringify(draft)}`,
  ];
}

/** One call, with what the role owes in `due`. */
class Call {
  readonly #input: RoleInput;
  readonly #step: ModelStep;
  confirmed = 0;
  invented = 0;

  constructor(input: RoleInput, step: ModelStep) {
    this.#input = input;
    this.#step = step;
  }

  async ask<Value>(
    task: { instructions: string; schema: z.ZodMiniType<Value> },
    due: string[],
    read: (answer: Value, shown: PromptDocument[]) => GrillEvent,
  ): Promise<Heard> {
    const { idea, debate, seat, mayRun } = this.#input;
    const lookedUp: PromptDocument[] = [];
    const lookUp = async (request: LookUp): Promise<PromptDocument[]> => {
      const found = await this.#input.lookUp(request);
      lookedUp.push(...found);
      return found;
    };
    const needed = debateDocuments(idea, debate, ['propose', 'draft', 'try'].includes(this.#step), due);
    const { value, failure } = await inquire(seat, {
      ...task,
      needed,
      background: backgroundOf(debate),
      lookUp,
      mayRun,
    });
    const event: GrillEvent = failure ? { type: 'failure', reason: failure.reason } : read(value.answer, value.shown);
    const spent = { role: ROLE_OF[this.#step], ...reportOf(seat, this.confirmed, this.invented) };
    return { event: { ...event, spent, ...(lookedUp.length > 0 && { lookedUp }) }, failure };
  }

  /** None, if one of them is invented. */
  confirm(shown: PromptDocument[], claimed: ClaimedCitation[]): Citation[] {
    const citations = confirmItem(citable(shown), claimed, '');
    if (claimed.length > 0) this[citations ? 'confirmed' : 'invented']++;
    return citations ?? [];
  }
}

function synthesize(call: Call, debate: Debate, round: Round): Promise<Heard> {
  const objections = toAccountFor(debate);
  const faults = (round.syntheses.at(-1)?.dropped ?? []).map(
    ({ id, why }) => `Your last answer did not account for ${id}: ${why}. Answer again, for all of them.`,
  );
  return call.ask(SYNTHESIZE, [...objections.flatMap((one) => dueLines(debate, one)), ...faults], (answer, shown) => ({
    type: 'synthesize',
    ...checkAccount(debate, round.plan, {
      ...answer,
      plan: answer.plan ?? round.plan,
      rejected: answer.rejected ?? [],
      lessons: answer.lessons ?? [],
      dispositions: answer.dispositions.map(({ id, outcome, says, citations }) => ({
        id: id.trim(),
        outcome,
        says,
        citations: call.confirm(shown, citations ?? []),
      })),
    }),
  }));
}

/** The step, where what came before settles it: the synthesis is the next round's proposal, and nothing due needs no ruling. */
export function withoutCall(step: Step['type'], debate: Debate): GrillEvent | undefined {
  const last = debate.rounds.flatMap(({ syntheses }) => syntheses).at(-1);
  if (!last) return undefined;
  if (step === 'propose') return { type: 'propose', plan: last.plan };
  if (step !== 'synthesize' || toAccountFor(debate).length > 0) return undefined;
  return { ...last, type: 'synthesize', rejected: [], lessons: [], dispositions: [], dropped: [] };
}

/** Has a model fill one role once, and holds its answer against what it was shown. */
export function hear(step: ModelStep, input: RoleInput): Promise<Heard> {
  const { debate } = input;
  const call = new Call(input, step);
  const round = debate.rounds.at(-1);
  if (step === 'propose' || !round) return call.ask(PROPOSE, [], (plan) => ({ type: 'propose', plan }));
  switch (step) {
    case 'attack':
      return call.ask(ATTACK, [], (answer, shown) => {
        const sorted = sortAttacks(debate, shown, answer);
        call.confirmed = sorted.attacks.length + sorted.repeats.length;
        call.invented = sorted.invalid.length;
        return { type: 'attack', ...sorted };
      });
    case 'defend': {
      const due = undefended(debate.rounds);
      return call.ask(
        DEFEND,
        due.flatMap((one) => dueLines(debate, one)),
        (answer) => ({
          type: 'defend',
          defences: due.flatMap(({ id }) => {
            const defence = answer.defences.find((one) => one.id.trim() === id);
            return defence ? { ...defence, id } : [];
          }),
        }),
      );
    }
    case 'reply':
      return call.ask(REPLY, [round.turns.at(-1)?.text ?? ''], ({ says, citations }, shown) => ({
        type: 'reply',
        says,
        citations: call.confirm(shown, citations),
      }));
    case 'synthesize':
      return synthesize(call, debate, round);
    case 'draft': {
      const last = debate.drafts.at(-1);
      return call.ask(DRAFT, last ? redraftLines(last) : [], (answer) => ({ type: 'draft', draft: tidyDraft(answer) }));
    }
    case 'try': {
      const { allow = [], criteria = [] } = debate.drafts.at(-1)?.draft ?? {};
      const due = [
        `Paths that may change: ${allow.join(', ')}`,
        ...criteria.flatMap(({ id, run }) => (run ? `${id}: ${run}` : [])),
      ];
      return call.ask(EMPTY_CHANGE, due, (change) => ({
        type: 'try',
        trial: { ...untried('it is yet to run'), change },
      }));
    }
  }
}
