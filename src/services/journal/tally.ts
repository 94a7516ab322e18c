import type { SeatReport } from '../../core/usage.ts';
import type { Report, Verdict } from '../../core/verdict.ts';
import { SIGNATURE_RULE } from '../approvals/approval.ts';

export const RUN_OUTCOMES = ['passed', 'warned', 'failed', 'unknown', 'waived'] as const;
export type RunOutcome = (typeof RUN_OUTCOMES)[number];

/** One thing that an entry adds to the journal's daily sums. */
export interface Tally {
  kind: 'check' | 'job' | 'seat';
  name: string;
  /** The last two count a seat's citations. */
  outcome: RunOutcome | 'confirmed' | 'invented';
  amount: number;
}

/** `day` is YYYY-MM-DD, in UTC. */
export type DailyTally = Tally & { day: string };

const OUTCOME_OF: Record<Verdict, RunOutcome> = { pass: 'passed', warn: 'warned', block: 'failed', unknown: 'unknown' };

export function runOf(kind: Tally['kind'], name: string, verdict: Verdict): Tally {
  return { kind, name, outcome: OUTCOME_OF[verdict], amount: 1 };
}

export function citationsOf({ seat: name, confirmed, invented }: SeatReport): Tally[] {
  return [
    { kind: 'seat', name, outcome: 'confirmed', amount: confirmed },
    { kind: 'seat', name, outcome: 'invented', amount: invented },
  ];
}

export function talliesOfVerdict({ checks, findings }: Report): Tally[] {
  // A signature is asked for, and waives nothing.
  const waived = findings.filter(({ approval, rule }) => approval?.approvedAt && rule !== SIGNATURE_RULE);
  return checks.flatMap(({ id, status, seats = [] }) => {
    if (status === 'skipped' || id === 'change') return [];
    const isWaived = status === 'pass' && waived.some(({ rule }) => rule.startsWith(`${id}/`));
    const runs = [runOf('check', id, status), ...seats.map(({ seat }) => runOf('seat', seat, status))];
    return [
      ...runs.map((run): Tally => (isWaived ? { ...run, outcome: 'waived' } : run)),
      ...seats.flatMap(citationsOf),
    ];
  });
}
