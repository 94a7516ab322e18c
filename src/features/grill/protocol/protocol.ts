import type { Debate, GrillEvent, Round } from './debate.ts';
import { isGrave, openAfter, undefended } from './objections.ts';

const LEAST_ROUNDS = 2;
const USUAL_LIMIT = 5;
const MOST_ROUNDS = 7;
/** A role that left something out is asked once more. */
const TRIES = 2;

export type Ending = 'equilibrium' | 'limit' | 'single-pass' | 'killed-by-person' | 'killed-by-synthesizer';

export type Step =
  | { type: 'dossier' | 'propose' | 'attack' | 'defend' | 'reply' | 'synthesize' | 'draft' | 'prove' }
  | { type: 'ask'; question: string; expects: 'agreement' | 'concern' }
  | { type: 'decide'; question: string; mayExtend: boolean }
  | { type: 'end'; ending: Ending };

function questionsOf({ advocate }: Round): string[] {
  const first = advocate?.attacks.length
    ? 'Do you agree with the attacks?'
    : 'There is no new valid attack. Do you agree that the plan stands?';
  return [first, 'What did they miss?', 'What would you change?'];
}

function stepWithin(round: Round, isQuick: boolean): Step | undefined {
  const { advocate, defences, turns, syntheses } = round;
  if (!advocate) return { type: 'attack' };
  if (undefended(round).length > 0 && defences.length < TRIES) return { type: 'defend' };
  if (turns.some(({ is, reply }) => is === 'question' && !reply)) return { type: 'reply' };
  const answered = turns.filter(({ is }) => is !== 'question').length;
  const question = isQuick ? undefined : questionsOf(round)[answered];
  if (question) return { type: 'ask', question, expects: answered === 0 ? 'agreement' : 'concern' };
  const last = syntheses.at(-1);
  const isOwed = !last || (last.dropped.length > 0 && !last.kills && syntheses.length < TRIES);
  return isOwed ? { type: 'synthesize' } : undefined;
}

/** Why the last of these rounds, which is over, is no equilibrium. Undefined if it is one. */
export function whyUnsettled(rounds: readonly Round[]): string | undefined {
  const { advocate, concerns = [], syntheses = [] } = rounds.at(-1) ?? {};
  const synthesis = syntheses.at(-1);
  if (!advocate?.hasAnswered) return 'the advocate gave no answer that could be confirmed';
  if (advocate.attacks.length > 0) return 'there were new valid attacks';
  if (concerns.length > 0) return 'the person had a concern';
  if (!synthesis || synthesis.dropped.length > 0) return 'an objection was not accounted for';
  if (synthesis.dispositions.some(({ outcome }) => outcome === 'revised'))
    return 'the revised plan is not attacked yet';
  if (openAfter(rounds).some(isGrave)) return 'a fatal objection or a breach of the constitution is open';
  return rounds.length < LEAST_ROUNDS ? `a grilling has at least ${LEAST_ROUNDS} rounds` : undefined;
}

function stepOfDebate({ dossier, rounds, isQuick, killedWith }: Debate): Step {
  const round = rounds.at(-1);
  if (killedWith !== undefined) return { type: 'end', ending: 'killed-by-person' };
  if (!dossier) return { type: 'dossier' };
  if (!round) return { type: 'propose' };
  const within = stepWithin(round, isQuick);
  if (within) return within;
  if (round.syntheses.at(-1)?.kills) return { type: 'end', ending: 'killed-by-synthesizer' };
  if (isQuick) return { type: 'end', ending: 'single-pass' };
  if (!whyUnsettled(rounds)) return { type: 'end', ending: 'equilibrium' };
  if (round.choice === 'accept') return { type: 'end', ending: 'limit' };
  const mayExtend = round.number === USUAL_LIMIT;
  if (round.choice === 'extend' || (!mayExtend && round.number < MOST_ROUNDS)) return { type: 'propose' };
  const choices = mayExtend
    ? `accept it as the best available, kill it, or extend to ${MOST_ROUNDS}`
    : 'accept it as the best available, or kill it';
  return { type: 'decide', mayExtend, question: `${round.number} rounds brought no equilibrium. Do you ${choices}?` };
}

export const isKill = (ending: Ending): boolean => ending.startsWith('killed');

/** The whole protocol: what comes next follows from what has happened, and from nothing else. */
export function nextStep(debate: Debate): Step {
  const step = stepOfDebate(debate);
  if (step.type !== 'end' || isKill(step.ending)) return step;
  const last = debate.drafts.at(-1);
  if (!last) return { type: 'draft' };
  if (!last.proofs) return { type: 'prove' };
  return last.proofs.some(({ result }) => result === 'holds') && debate.drafts.length < TRIES
    ? { type: 'draft' }
    : step;
}

function isInTurn(step: Step, event: GrillEvent): boolean {
  if (event.type === 'failure' || event.type === 'kill') return step.type !== 'end';
  if (event.type === 'decide' && step.type === 'decide') return event.choice !== 'extend' || step.mayExtend;
  return event.type === step.type;
}

function applyToRound(round: Round, step: Step, event: GrillEvent): void {
  if (event.type === 'attack') {
    const { attacks, repeats, invalid, hasAnswered } = event;
    round.advocate = { attacks, repeats, invalid, hasAnswered };
  } else if (event.type === 'defend') round.defences.push(event.defences);
  else if (event.type === 'synthesize') {
    const { type: _type, spent: _spent, ...synthesis } = event;
    round.syntheses.push(synthesis);
  } else if (event.type === 'decide') round.choice = event.choice;
  else if (event.type === 'reply')
    Object.assign(round.turns.at(-1) ?? {}, { reply: { says: event.says, citations: event.citations } });
  else if (event.type === 'ask' && step.type === 'ask') {
    round.turns.push({ asked: step.question, text: event.text, is: event.is });
    const id = `P${round.number}.${round.concerns.length + 1}`;
    if (event.is === 'concern')
      round.concerns.push({ id, by: 'person', severity: 'major', says: event.text, citations: [], rules: [] });
  }
}

/** Moves a debate on. An event out of its turn is a fault, and changes nothing. */
export function advance(debate: Debate, event: GrillEvent): void {
  const step = nextStep(debate);
  if (!isInTurn(step, event)) throw new Error(`A grilling got "${event.type}" where "${step.type}" was due.`);
  const round = debate.rounds.at(-1);
  if (event.spent) debate.spent.push(event.spent);
  if (event.type === 'dossier') debate.dossier = event.dossier;
  else if (event.type === 'kill') debate.killedWith = event.text;
  else if (event.type === 'draft') debate.drafts.push({ draft: event.draft });
  else if (event.type === 'prove') Object.assign(debate.drafts.at(-1) ?? {}, { proofs: event.proofs });
  else if (event.type === 'propose') {
    const number = debate.rounds.length + 1;
    debate.rounds.push({ number, plan: event.plan, defences: [], turns: [], concerns: [], syntheses: [] });
  } else if (round) applyToRound(round, step, event);
}

export function replay(isQuick: boolean, events: readonly GrillEvent[]): Debate {
  const debate: Debate = { isQuick, rounds: [], drafts: [], spent: [] };
  for (const event of events) advance(debate, event);
  return debate;
}
