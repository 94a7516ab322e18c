import type { Debate, Disposition, Objection, Plan, Round, Synthesis } from './debate.ts';

const SAME_WORDS = 0.8;

export const raisedIn = (round: Round): Objection[] => [...(round.advocate?.attacks ?? []), ...round.concerns];

/** No plan may stand while one of these is open, and no model may accept it as a risk. */
export const isGrave = ({ severity, rules }: Objection): boolean => severity === 'fatal' || rules.length > 0;

/** The last word on an objection within these rounds. */
export function dispositionOf(rounds: readonly Round[], id: string): Disposition | undefined {
  return rounds.flatMap(({ syntheses }) => syntheses.at(-1)?.dispositions ?? []).findLast((one) => one.id === id);
}

export function openAfter(rounds: readonly Round[]): Objection[] {
  return rounds.flatMap(raisedIn).filter(({ id }) => (dispositionOf(rounds, id)?.outcome ?? 'open') === 'open');
}

/** What the synthesis of the last round must account for. */
export function toAccountFor({ rounds }: Debate): Objection[] {
  return [...openAfter(rounds.slice(0, -1)), ...rounds.slice(-1).flatMap(raisedIn)];
}

export function undefended({ advocate, defences }: Round): Objection[] {
  return (advocate?.attacks ?? []).filter(({ id }) => !defences.flat().some((defence) => defence.id === id));
}

/** Words, and single characters in scripts that put no space between words. */
const wordsOf = (text: string): Set<string> =>
  new Set(text.toLowerCase().match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}]+/gu));

export function saysTheSame(first: string, second: string): boolean {
  const [a, b] = [wordsOf(first), wordsOf(second)];
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared / (a.size + b.size - shared) >= SAME_WORDS;
}

const flat = ({ design, files, risks, behaviour }: Plan): string =>
  [design, ...files, ...risks, ...behaviour].join(' ').replace(/\s+/g, ' ').trim();

function faultOf(objection: Objection, given: Disposition | undefined, isChanged: boolean): string | undefined {
  if (!given) return 'it was left out';
  if (given.outcome === 'revised' && !isChanged) return 'it is called revised, and the plan is the same';
  if (given.outcome === 'rebutted' && given.citations.length === 0) return 'its rebuttal has no confirmed citation';
  if (given.outcome === 'accepted' && isGrave(objection))
    return 'a fatal objection or a breach of the constitution cannot be accepted as a risk';
  return undefined;
}

/** Holds a synthesizer's account against the objections. A plan changes only for the sake of one of them. */
export function checkAccount(
  objections: readonly Objection[],
  before: Plan,
  given: Omit<Synthesis, 'dropped'>,
): Synthesis {
  const dispositions: Disposition[] = [];
  const dropped: Synthesis['dropped'] = [];
  for (const objection of objections) {
    const { id } = objection;
    const disposition = given.dispositions.find((one) => one.id === id);
    const why = faultOf(objection, disposition, flat(before) !== flat(given.plan));
    if (why) dropped.push({ id, why });
    else if (disposition) dispositions.push(disposition);
  }
  const plan = dispositions.some(({ outcome }) => outcome === 'revised') ? given.plan : before;
  return { ...given, plan, dispositions, dropped };
}
