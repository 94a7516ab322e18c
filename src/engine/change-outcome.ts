import type { Outcome, Results } from '../checks/check.ts';
import type { Unknown } from '../core/verdict.ts';
import { count } from '../core/words.ts';
import type { TakenChange } from './take-change.ts';

const NOTHING_TO_CHECK: Unknown = {
  reason: 'There is nothing to check: the tree is the same as the base.',
  next: 'Make a change, or name an earlier base with --base REF.',
};
const TREE_MOVED: Unknown = {
  reason: 'Files changed while Readback was working, so what it checked is no longer what is on disk.',
  next: 'Let the edits finish and run it again.',
};

/** The taking of the change is reported as a check, since it too can leave things out or fail to answer. */
export function changeOutcome({ change, snapshot, doubt }: TakenChange, results: Results, hasMoved: boolean): Outcome {
  const missed = snapshot?.missed ?? [];
  const hasExamined = results.some(([, result]) => 'examined' in result && result.examined > 0);
  const unknown = [
    ...(doubt ? [doubt] : change.files.length === 0 && missed.length === 0 && !hasExamined ? [NOTHING_TO_CHECK] : []),
    ...missed.map(({ item, reason }) => ({
      reason: `${item} could not be recorded: it is ${reason}.`,
      next: 'Then run Readback again.',
    })),
    ...(hasMoved ? [TREE_MOVED] : []),
  ];
  const leftOut = [...(snapshot?.leftOut ?? []), ...missed];
  return { summary: count(change.files.length, 'file'), examined: change.files.length, findings: [], leftOut, unknown };
}
