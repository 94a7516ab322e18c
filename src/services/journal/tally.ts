import type { SeatReport } from '../../core/usage.ts';
import type { Report, Verdict } from '../../core/verdict.ts';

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

const once = (kind: Tally['kind'], name: string, outcome: RunOutcome): Tally => ({ kind, name, outcome, amount: 1 });

function citationsOf({ seat: name, confirmed, invented }: SeatReport): Tally[] {
  return [
    { kind: 'seat', name, outcome: 'confirmed', amount: confirmed },
    { kind: 'seat', name, outcome: 'invented', amount: invented },
  ];
}

function talliesOfVerdict({ checks = [], findings = [] }: Partial<Report>): Tally[] {
  // A signature is asked for, and waives nothing.
  const waived = findings.filter(({ approval, rule }) => approval?.approvedAt && rule !== 'contract/signature');
  return checks.flatMap(({ id, status, seats = [] }) => {
    if (status === 'skipped' || id === 'change') return [];
    const isWaived = status === 'pass' && waived.some(({ rule }) => rule.startsWith(`${id}/`));
    const outcome = isWaived ? 'waived' : OUTCOME_OF[status];
    return [
      once('check', id, outcome),
      ...seats.flatMap((seat) => [once('seat', seat.seat, outcome), ...citationsOf(seat)]),
    ];
  });
}

interface Body {
  verdict?: Verdict | Report;
  worker?: string;
  spent?: SeatReport;
  seat?: SeatReport;
}

function talliesOfKind(kind: string, key: string, body: Body): Tally[] {
  const { verdict, worker, spent, seat } = body;
  if (kind === 'verdict') return talliesOfVerdict(body as Partial<Report>);
  if (kind === 'watch' && typeof verdict === 'string') return [once('job', key, OUTCOME_OF[verdict])];
  if (kind === 'run-step' && worker && typeof verdict === 'object')
    return [once('seat', `${worker} as worker`, OUTCOME_OF[verdict.verdict])];
  if (kind === 'grill-step') return spent ? citationsOf(spent) : [];
  return kind === 'devil' && seat ? citationsOf(seat) : [];
}

export function talliesOf(kind: string, key: string, body: unknown): Tally[] {
  return talliesOfKind(kind, key, body ?? {}).filter(({ amount }) => amount > 0);
}
