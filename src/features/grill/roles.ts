import type * as z from 'zod/mini';
import type { Citation } from '../../core/citation.ts';
import { reportOf, type Seat } from '../../core/seat.ts';
import type { Unknown } from '../../core/verdict.ts';
import type { LookUp } from '../../engine/inquiry/dossier.ts';
import { inquire } from '../../engine/inquiry/inquiry.ts';
import { type ClaimedCitation, confirmItem, type PromptDocument } from '../../services/models/prompt-document.ts';
import { sortAttacks } from './attacks.ts';
import { tidyDraft } from './contract.ts';
import { citable, debateDocuments, objectionLine } from './documents.ts';
import { ATTACK, DEFEND, DRAFT, PROPOSE, REPLY, SYNTHESIZE } from './prompts.ts';
import type { Debate, GrillEvent, Round } from './protocol/debate.ts';
import { checkAccount, toAccountFor, undefended } from './protocol/objections.ts';

export const ROLE_OF = {
  propose: 'proposer',
  attack: 'advocate',
  defend: 'proposer',
  reply: 'proposer',
  synthesize: 'synthesizer',
  draft: 'synthesizer',
} as const;

export type ModelStep = keyof typeof ROLE_OF;
export type Role = (typeof ROLE_OF)[ModelStep];

export interface RoleInput {
  idea: string;
  debate: Debate;
  /** A new one, so that its usage is this step's. */
  seat: Seat;
  lookUp(request: LookUp): Promise<PromptDocument>;
}

export interface Heard {
  event: GrillEvent;
  failure?: Unknown;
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
    const { idea, debate, seat, lookUp } = this.#input;
    const documents = debate.dossier?.exhibits ?? [];
    const needed = debateDocuments(idea, debate, this.#step === 'propose' || this.#step === 'draft', due);
    const { value, failure } = await inquire(seat, { ...task, needed, background: documents, lookUp });
    const event: GrillEvent = failure ? { type: 'failure', reason: failure.reason } : read(value.answer, value.shown);
    const spent = { role: ROLE_OF[this.#step], ...reportOf(seat, this.confirmed, this.invented) };
    return { event: { ...event, spent }, failure };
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
  return call.ask(SYNTHESIZE, [...objections.map(objectionLine), ...faults], (answer, shown) => ({
    type: 'synthesize',
    ...checkAccount(objections, round.plan, {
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
      const due = undefended(round);
      return call.ask(DEFEND, due.map(objectionLine), (answer) => ({
        type: 'defend',
        defences: due.flatMap(({ id }) => {
          const defence = answer.defences.find((one) => one.id.trim() === id);
          return defence ? { ...defence, id } : [];
        }),
      }));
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
      const held = (last?.proofs ?? []).filter(({ result }) => result === 'holds').map(({ id }) => id);
      const due = held.map(
        (id) => `The criterion ${id} of your last draft holds already, so it shows nothing. Replace it.`,
      );
      return call.ask(DRAFT, last ? [...due, `Your last draft: ${JSON.stringify(last.draft)}`] : [], (answer) => ({
        type: 'draft',
        draft: tidyDraft(answer),
      }));
    }
  }
}
