import type { Finding } from '../core/finding.ts';
import type { Unknown } from '../core/verdict.ts';
import type { Outcome } from './check.ts';
import { CLEAN_CASE, type Drilled } from './drilled.ts';

export const alarmsIn = ({ findings }: Outcome): Finding[] => findings.filter(({ severity }) => severity !== 'note');

export function noAnswer(fault: string, { reason, next }: Pick<Unknown, 'reason' | 'next'>): Drilled {
  return { fault, result: 'unknown', says: `${reason} ${next}` };
}

/** Undefined if the check let the fault pass. */
export function caughtOrUnknown(
  fault: string,
  outcome: Outcome,
  isAboutFault: (finding: Finding) => boolean = () => true,
): Drilled | undefined {
  const alarm = alarmsIn(outcome).find(isAboutFault);
  if (alarm) return { fault, result: 'caught', says: `${alarm.severity} ${alarm.rule}: ${alarm.message}` };
  const [unknown] = outcome.unknown ?? [];
  return unknown && noAnswer(fault, unknown);
}

export function expectCatch(fault: string, outcome: Outcome, ifMissed: string): Drilled {
  return caughtOrUnknown(fault, outcome) ?? { fault, result: 'not-a-check', says: ifMissed };
}

export function expectSilence(outcome: Outcome, isFalse?: (finding: Finding) => boolean): Drilled[] {
  const heard = caughtOrUnknown(CLEAN_CASE, outcome, isFalse);
  return heard ? [{ ...heard, result: heard.result === 'caught' ? 'false-alarm' : 'unknown' }] : [];
}
