import type { Proof } from '../../../checks/contract/proof.ts';
import type { Debate, GrillEvent, Round } from './debate.ts';
import { isGrave, isMinor, openAfter, rulingOn, undefended } from './objections.ts';
import type { Asking } from './questions.ts';
import { fixedQuestion, questionAfter } from './questions.ts';

const LEAST_ROUNDS = 2;
const USUAL_LIMIT = 5;
const MOST_ROUNDS = 7;
/** A role that left something out is asked once more. */
const TRIES = 2;

export type Ending = 'equilibrium' | 'limit' | 'single-pass' | 'killed-by-person' | 'killed-by-synthesizer';

export type Step =
  | { type: 'dossier' | 'propose' | 'attack' | 'defend' | 'reply' | 'synthesize' | 'draft' | 'prove' | 'try' }
  | Asking
  | { type: 'decide'; question: string; mayExtend: boolean }
  | { type: 'end'; ending: Ending };

function stepWithin({ rounds, isQuick }: Debate, round: Round): Step | undefined {
  const { advocate, defences, turns, syntheses } = round;
  if (!advocate) return { type: 'attack' };
  if (undefended(rounds).length > 0 && defences.length < TRIES) return { type: 'defend' };
  if (turns.some(({ is, reply }) => is === 'question' && !reply)) return { type: 'reply' };
  const question = isQuick ? undefined : questionAfter(rounds);
  if (question) return question;
  const last = syntheses.at(-1);
  const isOwed = !last || (last.dropped.length > 0 && !last.kills && syntheses.length < TRIES);
  return isOwed ? { type: 'synthesize' } : undefined;
}

/** Why the last of these rounds, which is over, is no equilibrium. Undefined if it is one. */
export function whyUnsettled(rounds: readonly Round[]): string | undefined {
  const { advocate, concerns = [], syntheses = [] } = rounds.at(-1) ?? {};
  const synthesis = syntheses.at(-1);
  if (!advocate?.hasAnswered) return 'the advocate gave no answer that could be confirmed';
  if (!advocate.attacks.every(isMinor)) return 'there were new valid attacks';
  if (concerns.length > 0) return 'the person had a concern';
  if (!synthesis || synthesis.dropped.length > 0) return 'an objection was not accounted for';
  if (synthesis.dispositions.some(({ outcome }) => outcome === 'revised'))
    return 'the revised plan is not attacked yet';
  if (openAfter(rounds).some(isGrave)) return 'a fatal objection or a breach of the constitution is open';
  if (openAfter(rounds).some(({ id }) => rulingOn(rounds, id) === 'upholds'))
    return 'an attack that the person upheld is open';
  return rounds.length < LEAST_ROUNDS ? `a grilling has at least ${LEAST_ROUNDS} rounds` : undefined;
}

function stepOfDebate(debate: Debate): Step {
  const { dossier, rounds, isQuick, killedWith } = debate;
  const round = rounds.at(-1);
  if (killedWith !== undefined) return { type: 'end', ending: 'killed-by-person' };
  if (!dossier) return { type: 'dossier' };
  if (!round) return { type: 'propose' };
  const within = stepWithin(debate, round);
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

export const needsRedraft = ({ result }: Proof): boolean => ['holds', 'cannot-run', 'fails-early'].includes(result);

/** Faulty criteria are drafted once more, and so, once, are criteria that the advocate's empty change passes. */
function stepOfContract({ drafts }: Debate): Step | undefined {
  const last = drafts.at(-1);
  if (!last) return { type: 'draft' };
  if (!last.proofs) return { type: 'prove' };
  const hasTry = drafts.length < TRIES;
  if (hasTry && last.proofs.some(needsRedraft)) return { type: 'draft' };
  if (!last.trial) return { type: 'try' };
  const isFirstChange = drafts.find(({ trial }) => trial?.change) === last;
  return last.trial.result === 'passes' && (hasTry || isFirstChange) ? { type: 'draft' } : undefined;
}

/** The whole protocol: what comes next follows from what has happened, and from nothing else. */
export function nextStep(debate: Debate): Step {
  const step = stepOfDebate(debate);
  return step.type !== 'end' || isKill(step.ending) ? step : (stepOfContract(debate) ?? step);
}

function isInTurn(step: Step, event: GrillEvent): boolean {
  if (event.type === 'failure' || event.type === 'kill') return step.type !== 'end';
  if (event.type === 'decide' && step.type === 'decide') return event.choice !== 'extend' || step.mayExtend;
  return event.type === step.type;
}

function applyToRound(round: Round, event: GrillEvent): void {
  if (event.type === 'attack') {
    const { attacks, repeats, invalid, hasAnswered } = event;
    round.advocate = { attacks, repeats, invalid, hasAnswered };
  } else if (event.type === 'defend') round.defences.push(event.defences);
  else if (event.type === 'synthesize') {
    const { type: _type, spent: _spent, lookedUp: _lookedUp, ...synthesis } = event;
    round.syntheses.push(synthesis);
  } else if (event.type === 'decide') round.choice = event.choice;
  else if (event.type === 'reply')
    Object.assign(round.turns.at(-1) ?? {}, { reply: { says: event.says, citations: event.citations } });
  else if (event.type === 'ask') {
    round.turns.push({
      asked: event.asked ?? fixedQuestion(round),
      text: event.text,
      is: event.is,
      about: event.about,
    });
    const id = `P${round.number}.${round.concerns.length + 1}`;
    if (event.is === 'concern')
      round.concerns.push({ id, by: 'person', severity: 'major', says: event.text, citations: [], rules: [] });
  }
}

function apply(debate: Debate, event: GrillEvent): void {
  const round = debate.rounds.at(-1);
  debate.lookedUp.unshift(...(event.lookedUp ?? []));
  if (event.spent) debate.spent.push(event.spent);
  if (event.type === 'dossier') debate.dossier = event.dossier;
  else if (event.type === 'kill') debate.killedWith = event.text;
  else if (event.type === 'draft') debate.drafts.push({ draft: event.draft });
  else if (event.type === 'prove') Object.assign(debate.drafts.at(-1) ?? {}, { proofs: event.proofs });
  else if (event.type === 'try') Object.assign(debate.drafts.at(-1) ?? {}, { trial: event.trial });
  else if (event.type === 'propose') {
    const number = debate.rounds.length + 1;
    debate.rounds.push({ number, plan: event.plan, defences: [], turns: [], concerns: [], syntheses: [] });
  } else if (round) applyToRound(round, event);
}

/** Moves a debate on. An event out of its turn is a fault, and changes nothing. */
export function advance(debate: Debate, event: GrillEvent): void {
  const step = nextStep(debate);
  if (!isInTurn(step, event)) throw new Error(`A grilling got "${event.type}" where "${step.type}" was due.`);
  apply(debate, event);
}

/** Stored events were in turn by the rules of the release that saved them. */
export function replay(isQuick: boolean, events: readonly GrillEvent[]): Debate {
  const debate: Debate = { isQuick, rounds: [], drafts: [], spent: [], lookedUp: [] };
  for (const event of events) apply(debate, event);
  return debate;
}
