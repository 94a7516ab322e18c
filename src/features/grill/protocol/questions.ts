import { wholeWords } from '../../../core/words.ts';
import type { Objection, Round, Turn } from './debate.ts';
import { RISKS } from './debate.ts';
import { attacksOf, isGrave, isMinor } from './objections.ts';

/** One question to the person. A choice may be given by its number. */
export interface Asking {
  type: 'ask';
  question: string;
  choices: { says: string; is: Turn['is'] | 'kill' }[];
  /** The attack that it is about. */
  about?: string;
  /** Words of the person that could be a concern or a yes. */
  unclear?: string;
}

const LONGEST_QUOTE = 400;
const quoted = (text: string): string => `"${wholeWords(text.replace(/\s+/g, ' ').trim(), LONGEST_QUOTE)}"`;

function aboutWords(unclear: string): Asking {
  return {
    type: 'ask',
    question: `You said ${quoted(unclear)} Do you agree to go on, or must the plan meet that?`,
    choices: [
      { says: 'Go on: it is no concern', is: 'nothing' },
      { says: 'It is a concern, and the plan must meet it', is: 'concern' },
    ],
    unclear,
  };
}

/** The gravest attack, and of those one that the two sides do not agree on. */
function aboutAttack(round: Round, attacks: readonly Objection[]): Asking | undefined {
  const defenceOf = ({ id }: Objection) => round.defences.flat().find((defence) => defence.id === id);
  const weight = (one: Objection): number =>
    2 * (isGrave(one) ? 0 : RISKS.indexOf(one.severity)) + Number(defenceOf(one)?.concedes ?? false);
  const [attack] = attacks.filter((one) => !isMinor(one)).sort((a, b) => weight(a) - weight(b));
  if (!attack) return undefined;
  const defence = defenceOf(attack);
  const answer = defence
    ? ` The proposer ${defence.concedes ? 'concedes' : 'disputes'} it: ${quoted(defence.says)}`
    : '';
  return {
    type: 'ask',
    question: `Round ${round.number} turns on ${attack.id}: ${quoted(attack.says)}${answer} Do you agree to let the synthesizer settle it?`,
    choices: [
      { says: 'Yes', is: 'nothing' },
      { says: 'No, the plan must change to meet it', is: 'upholds' },
      { says: 'No, I accept that risk', is: 'waives' },
    ],
    about: attack.id,
  };
}

function aboutPlan({ number, plan, advocate }: Round): Asking {
  const found = advocate?.attacks.length ? 'only minor attacks' : 'no new valid attack';
  return {
    type: 'ask',
    question: `Round ${number} brought ${found}. Do you agree with this plan: ${quoted(plan.design)}?`,
    choices: [
      { says: 'Yes', is: 'nothing' },
      { says: 'No, kill the idea', is: 'kill' },
    ],
  };
}

/** What the last of these rounds still has to ask. */
export function questionAfter(rounds: readonly Round[]): Asking | undefined {
  const round = rounds.at(-1);
  const last = round?.turns.findLast(({ is }) => is !== 'question');
  if (!round || last) return last?.is === 'unclear' ? aboutWords(last.text) : undefined;
  return aboutAttack(round, attacksOf(rounds)) ?? aboutPlan(round);
}

/** For a turn that was stored without its question, from when every round asked the same three. */
export function fixedQuestion({ advocate, turns }: Round): string {
  const first = advocate?.attacks.length
    ? 'Do you agree with the attacks?'
    : 'There is no new valid attack. Do you agree that the plan stands?';
  const answered = turns.filter(({ is }) => is !== 'question').length;
  return [first, 'What did they miss?', 'What would you change?'][answered] ?? first;
}
