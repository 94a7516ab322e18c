import { citeOutput } from '../../core/citation.ts';
import type { ClaimStatus, HeldClaim } from '../../core/claim.ts';
import type { Moment, Run } from './run.ts';

/** What the evidence says about a claim. */
export interface Holding
  extends Pick<HeldClaim, 'status' | 'reason' | 'evidence' | 'hasRun' | 'basis' | 'isDisclosed'> {
  /** The run that it rests on. */
  run?: Run;
}

export const isOpen = ({ status }: Pick<HeldClaim, 'status'>): boolean => status === 'stale' || status === 'unverified';

export function isAfter(moment: Moment | undefined, other: Moment | undefined): boolean {
  return moment !== undefined && moment.order > (other?.order ?? 0);
}

/** "`npm test` at transcript line 12 reported 2 failures", followed by `rest`. */
export function onRun(status: ClaimStatus, run: Run, rest = ''): Holding {
  return {
    status,
    reason: `\`${run.command}\` at transcript line ${run.line} ${run.says}${rest}.`,
    evidence: run.output === '' ? [] : [citeOutput(run.command, run.output, 'end')],
    hasRun: true,
    basis: `${run.line} ${run.key}`,
    run,
  };
}

export function withoutRun(status: ClaimStatus, reason: string, basis?: string): Holding {
  return { status, reason, evidence: [], hasRun: false, basis };
}
