import type { Debate, Disposition, Objection, Plan, Round, Synthesis, Turn } from './debate.ts';

const SAME_WORDS = 0.8;

export const raisedIn = (round: Round): Objection[] => [...(round.advocate?.attacks ?? []), ...round.concerns];

/** No plan may stand while one of these is open, and no model may accept it as a risk. */
export const isGrave = ({ severity, rules }: Objection): boolean => severity === 'fatal' || rules.length > 0;

export const isMinor = (objection: Objection): boolean => objection.severity === 'minor' && !isGrave(objection);

/** How the person last ruled on an attack. */
export const rulingOn = (rounds: readonly Round[], id: string): Turn['is'] | undefined =>
  rounds
    .flatMap(({ turns }) => turns)
    .findLast(({ is, about }) => about === id && (is === 'upholds' || is === 'waives'))?.is;

/** The grave attacks that the advocate says, in the last of these rounds, still apply. Each has its new words. */
function reopenedIn(rounds: readonly Round[]): Objection[] {
  const earlier = rounds.slice(0, -1);
  return earlier.flatMap(raisedIn).flatMap((attack) => {
    const repeat = rounds.at(-1)?.advocate?.repeats.find(({ of }) => of === attack.id);
    if (!repeat || !isGrave(attack) || rulingOn(earlier, attack.id) === 'waives') return [];
    const says = `${attack.says} Said again in round ${rounds.length}: ${repeat.says}`;
    return { ...attack, says, citations: repeat.citations?.length ? repeat.citations : attack.citations };
  });
}

/** Those that the last of these rounds has to answer. */
export const attacksOf = (rounds: readonly Round[]): Objection[] => [
  ...reopenedIn(rounds),
  ...(rounds.at(-1)?.advocate?.attacks ?? []),
];

/** The last word on an objection within these rounds. None holds from before it was reopened. */
export function dispositionOf(rounds: readonly Round[], id: string): Disposition | undefined {
  if (rounds.length === 0) return undefined;
  const own = rounds
    .at(-1)
    ?.syntheses.at(-1)
    ?.dispositions.find((one) => one.id === id);
  return own ?? (reopenedIn(rounds).some((one) => one.id === id) ? undefined : dispositionOf(rounds.slice(0, -1), id));
}

export function openAfter(rounds: readonly Round[]): Objection[] {
  return rounds.flatMap(raisedIn).filter(({ id }) => (dispositionOf(rounds, id)?.outcome ?? 'open') === 'open');
}

/** What the synthesis of the last round must account for. */
export function toAccountFor({ rounds }: Debate): Objection[] {
  const all = [...openAfter(rounds.slice(0, -1)), ...attacksOf(rounds), ...(rounds.at(-1)?.concerns ?? [])];
  return [...new Map(all.map((one) => [one.id, one])).values()];
}

/** After the first round, minor attacks alone are not worth a call, and go straight to the synthesizer. */
export function undefended(rounds: readonly Round[]): Objection[] {
  const attacks = attacksOf(rounds);
  if (rounds.length > 1 && attacks.every(isMinor)) return [];
  return attacks.filter(
    ({ id }) =>
      !rounds
        .at(-1)
        ?.defences.flat()
        .some((defence) => defence.id === id),
  );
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

function faultOf(
  objection: Objection,
  given: Disposition | undefined,
  isChanged: boolean,
  ruling?: Turn['is'],
): string | undefined {
  if (!given) return 'it was left out';
  if (ruling === 'upholds' && (given.outcome === 'rebutted' || given.outcome === 'accepted'))
    return 'the person said that the plan must change to meet it';
  if (given.outcome === 'revised' && !isChanged) return 'it is called revised, and the plan is the same';
  if (given.outcome === 'rebutted' && given.citations.length === 0) return 'its rebuttal has no confirmed citation';
  if (given.outcome === 'accepted' && isGrave(objection) && ruling !== 'waives')
    return 'a fatal objection or a breach of the constitution cannot be accepted as a risk';
  return undefined;
}

/** Holds a synthesizer's account against the objections. A plan changes only for the sake of one of them. */
export function checkAccount(debate: Debate, before: Plan, given: Omit<Synthesis, 'dropped'>): Synthesis {
  const dispositions: Disposition[] = [];
  const dropped: Synthesis['dropped'] = [];
  for (const objection of toAccountFor(debate)) {
    const { id } = objection;
    const disposition = given.dispositions.find((one) => one.id === id);
    const why = faultOf(objection, disposition, flat(before) !== flat(given.plan), rulingOn(debate.rounds, id));
    if (why) dropped.push({ id, why });
    else if (disposition) dispositions.push(disposition);
  }
  const plan = dispositions.some(({ outcome }) => outcome === 'revised') ? given.plan : before;
  return { ...given, plan, dispositions, dropped };
}
