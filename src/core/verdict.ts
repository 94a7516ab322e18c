import type { Citation } from './citation.ts';
import type { Finding } from './finding.ts';
import type { SeatReport } from './usage.ts';

export type Verdict = 'pass' | 'warn' | 'block' | 'unknown';

export interface LeftOut {
  item: string;
  reason: string;
}

/** Starts the reason for leaving out a changed test or CI file, which the headline counts. */
export const UNREAD_CHECKS = 'a test or CI file that was not read';

/** Why a check could not reach an answer, and what would let it. */
export interface Unknown {
  reason: string;
  next: string;
  /** The end of the output that shows the cause. */
  output?: string;
}

/** One thing that the person asked for, and what the witness found of it. */
export interface AskedItem {
  what: string;
  status: 'shown' | 'missing' | 'partial' | 'different' | 'needs-person' | 'overridden';
  /** The person's words first, then the work. */
  evidence: Citation[];
}

export interface CriterionResult {
  id: string;
  says?: string;
  hidden?: boolean;
  status: 'holds' | 'fails' | 'needs-person' | 'unknown';
  /** What was run, and what came of it. */
  shows?: string;
  /** The id of the finding about it. */
  finding?: string;
}

export interface CheckReport {
  id: string;
  status: Verdict | 'skipped';
  /** How many of its own units (files, tests, commands) it looked at. */
  examined: number;
  leftOut: LeftOut[];
  /** What it did, or why it was skipped. */
  summary: string;
  details: string[];
  unknown: Unknown[];
  /** Only for a check that asks a model. */
  seats?: SeatReport[];
  /** Only for the witness. */
  items?: AskedItem[];
  /** Only for the contract. */
  criteria?: CriterionResult[];
}

export interface Report {
  version: 1;
  verdict: Verdict;
  /** Null when the change starts from nothing: a first commit, or a repository with none. */
  base: string | null;
  baseReason: string;
  tree: string;
  /** Only when one was given for this run, in place of the project's own. */
  testCommand?: string;
  checks: CheckReport[];
  findings: Finding[];
}

const RANKED: readonly Verdict[] = ['block', 'unknown', 'warn', 'pass'];

/** With nothing checked there is no answer. */
export function worstVerdict(statuses: readonly (Verdict | 'skipped')[]): Verdict {
  return RANKED.find((verdict) => statuses.includes(verdict)) ?? 'unknown';
}

export function statusOf(findings: readonly Finding[], unknown: readonly Unknown[]): Verdict {
  const found = findings.map(({ severity }): Verdict => (severity === 'note' ? 'pass' : severity));
  return worstVerdict([...found, unknown.length > 0 ? 'unknown' : 'pass']);
}

export function exitCodeOf(verdict: Verdict, strict = false): number {
  return { pass: 0, warn: strict ? 1 : 0, block: 1, unknown: 3 }[verdict];
}
