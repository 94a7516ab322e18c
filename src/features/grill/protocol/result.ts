import type { Proof } from '../../../checks/contract/proof.ts';
import type { SeatReport } from '../../../core/usage.ts';
import type { Trial } from './debate.ts';
import { type Debate, type Disposition, type Objection, type Plan, RISKS, type Round } from './debate.ts';
import { dispositionOf, openAfter, raisedIn } from './objections.ts';
import { type Ending, isKill, whyUnsettled } from './protocol.ts';

export interface Settled extends Objection {
  /** The last that was said of it. */
  answer?: string;
}

export interface GrillResult {
  version: 1;
  id: string;
  idea: string;
  decision: 'stands' | 'best-available' | 'not-grilled' | 'killed';
  ending: Ending;
  whyItEnded: string;
  reasons: string[];
  plan?: Plan;
  rejectedAlternatives: string[];
  acceptedRisks: Settled[];
  /** Those left open and those that the advocate raised again, the gravest first. */
  survivingObjections: Settled[];
  /** Proposed for the constitution. */
  lessons: string[];
  /** What each criterion of the contract says. */
  criteria?: { id: string; says: string }[];
  proofs: Proof[];
  /** Of the emptiest change that might satisfy the criteria. */
  trial?: Trial;
  rounds: Round[];
  cost: (SeatReport & { role: string })[];
}

const DECISIONS: Record<Ending, GrillResult['decision']> = {
  equilibrium: 'stands',
  limit: 'best-available',
  'single-pass': 'not-grilled',
  'killed-by-person': 'killed',
  'killed-by-synthesizer': 'killed',
};

function whyItEnded({ rounds }: Debate, ending: Ending): string {
  return {
    equilibrium: `Round ${rounds.length} reached equilibrium: no new attack that matters, and no concern left.`,
    limit: `It was accepted at the limit of ${rounds.length} rounds, without equilibrium: ${whyUnsettled(rounds)}.`,
    'single-pass': 'It was not grilled: --quick is a single pass, in which no person is asked.',
    'killed-by-person': `The person killed it in round ${rounds.length}.`,
    'killed-by-synthesizer': `The synthesizer killed it in round ${rounds.length}.`,
  }[ending];
}

function costOf({ spent }: Debate): GrillResult['cost'] {
  const totals = new Map<string, GrillResult['cost'][number]>();
  for (const one of spent) {
    const key = JSON.stringify([one.role, one.seat]);
    const sum = { ...one };
    const earlier = totals.get(key);
    if (earlier) {
      for (const field of ['calls', 'inputTokens', 'outputTokens', 'seconds', 'confirmed', 'invented'] as const)
        sum[field] += earlier[field];
      sum.isEstimate ||= earlier.isEstimate;
      sum.exchanges = [...earlier.exchanges, ...one.exchanges];
    }
    totals.set(key, sum);
  }
  return [...totals.values()];
}

export function resultOf(id: string, idea: string, debate: Debate, ending: Ending): GrillResult {
  const { rounds, killedWith } = debate;
  const syntheses = rounds.flatMap((round) => round.syntheses.at(-1) ?? []);
  const all = rounds.flatMap(raisedIn);
  const outcomeOf = (one: Objection): Disposition['outcome'] | undefined => dispositionOf(rounds, one.id)?.outcome;
  const settled = (objections: Objection[]): Settled[] =>
    objections
      .map((one) => ({ ...one, answer: dispositionOf(rounds, one.id)?.says }))
      .sort((a, b) => RISKS.indexOf(a.severity) - RISKS.indexOf(b.severity));
  const open = openAfter(rounds);
  const again = rounds.at(-1)?.advocate?.repeats.map(({ of }) => of) ?? [];
  return {
    version: 1,
    id,
    idea,
    decision: DECISIONS[ending],
    ending,
    whyItEnded: whyItEnded(debate, ending),
    reasons: killedWith === undefined ? (syntheses.at(-1)?.reasons ?? []) : [`The person said: ${killedWith}`],
    plan: isKill(ending) ? rounds.at(-1)?.plan : syntheses.at(-1)?.plan,
    rejectedAlternatives: [...new Set(syntheses.flatMap(({ rejected }) => rejected))],
    acceptedRisks: settled(all.filter((one) => outcomeOf(one) === 'accepted')),
    survivingObjections: settled(
      all.filter((one) => open.includes(one) || (again.includes(one.id) && outcomeOf(one) !== 'accepted')),
    ),
    lessons: [...new Set(syntheses.flatMap(({ lessons }) => lessons))],
    criteria: isKill(ending) ? undefined : debate.drafts.at(-1)?.draft?.criteria,
    proofs: isKill(ending) ? [] : (debate.drafts.at(-1)?.proofs ?? []),
    trial: debate.drafts.at(-1)?.trial,
    rounds,
    cost: costOf(debate),
  };
}
