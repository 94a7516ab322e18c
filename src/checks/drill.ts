import type { TreeEdit } from '../adapters/git/edit-tree.ts';
import type { Workbench } from '../core/command-run.ts';
import { CLEAN_CASE, type Drilled } from '../core/drill.ts';
import type { Finding } from '../core/finding.ts';
import type { Unknown } from '../core/verdict.ts';
import type { Evidence, Outcome } from './check.ts';

/** A made-up change to the project as it stands, with any evidence that differs from the project's own. */
export interface Plant extends Partial<Pick<Evidence, 'settings' | 'contract' | 'transcript' | 'workbench'>> {
  edits?: TreeEdit[];
  /** Files that count as changed and are not, which spares the clean case a run. */
  touched?: string[];
}

/** Where a check plants its faults. */
export interface DrillGround {
  /** The project as it stands, as a change in which nothing changed. */
  evidence: Evidence;
  workbench: Workbench;
  paths: string[];
  treeWith(edits: TreeEdit[]): Promise<string>;
  /** What the check under drill says, at the severities that the settings give. Nothing is recorded. */
  judge(plant: Plant): Promise<Outcome>;
}

/** Empty where the settings do not ask for the check. */
export type Drill = (ground: DrillGround) => Promise<Drilled[]>;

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
