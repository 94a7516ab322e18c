import { groupBy } from '../../../core/collections.ts';
import type { Comparison, Edit } from './comparison.ts';
import { gates, type Run, runsIn, signatureOf } from './runs.ts';

export interface RunPair {
  edit: Edit;
  old: Run;
  /** The run that took its place, if one did. */
  successor?: Run;
  /** The old run is still there, in one branch of a new `if`, and this one stands in another. */
  isInstead?: boolean;
}

export interface RunChanges {
  /** The runs whose failure counted, and which are not there any more as they were. */
  pairs: RunPair[];
  /** The runs that are new, or new in this form. */
  fresh: Run[];
  /** All runs of each changed file after the change. */
  current: Map<string, Run[]>;
}

type KeyOf = (run: Run) => unknown[];

const inScript: KeyOf = ({ script }) => [script.job, script.name];
const inJob: KeyOf = ({ script }) => [script.job ?? script.name];

function callOf({ job, name, tolerated, disabledAt }: Run['script'], { words, fate, folder }: Run['command']): string {
  return JSON.stringify([job, name, tolerated?.always, !disabledAt, words, fate, folder]);
}

/** From the surest sign that two runs are the same one, to the weakest. */
const UNCHANGED: readonly KeyOf[] = [
  (run) => [inScript(run), signatureOf(run), gates(run)],
  (run) => [inJob(run), signatureOf(run), gates(run)],
];
const SUCCEEDS: readonly KeyOf[] = [
  (run) => [inScript(run), signatureOf(run)],
  (run) => [inJob(run), signatureOf(run)],
  (run) => [inScript(run), run.tool, run.kind],
  (run) => [signatureOf(run), gates(run)],
  (run) => [inJob(run), run.tool, run.kind],
  (run) => [run.script.job === undefined ? run.script.name : '', signatureOf(run)],
];

/** Pairs runs one to one, and takes the pairs out of both sets. */
function takePairs(olds: Set<Run>, news: Set<Run>, keys: readonly KeyOf[]): Map<Run, Run> {
  const pairs = new Map<Run, Run>();
  for (const keyOf of keys) {
    const candidates = groupBy([...news].reverse(), (run) => JSON.stringify(keyOf(run)));
    for (const old of olds) {
      const match = candidates.get(JSON.stringify(keyOf(old)))?.pop();
      if (!match) continue;
      pairs.set(old, match);
      olds.delete(old);
      news.delete(match);
    }
  }
  return pairs;
}

export async function pairRuns({ before, after, edits }: Comparison): Promise<RunChanges> {
  const changes: RunChanges = { pairs: [], fresh: [], current: new Map() };
  for (const edit of edits) {
    const [olds, news] = [new Set(await runsIn(before, edit.before)), new Set(await runsIn(after, edit.after))];
    changes.current.set(edit.path, [...news]);
    for (const [old, kept] of takePairs(olds, news, UNCHANGED)) {
      if (old.command.isInBranch || !kept.command.isInBranch || !gates(kept)) continue;
      const successor = [...news].find(
        (run) => run.script === kept.script && run.tool === kept.tool && run.command.isInBranch && gates(run),
      );
      if (successor) changes.pairs.push({ edit, old, successor, isInstead: true });
    }
    for (const run of news) changes.fresh.push(run);
    const changed = [...olds].filter(gates);
    const successors = takePairs(olds, news, SUCCEEDS);
    // Where a call is as it was, the script that it calls has changed, and is judged in its own place.
    const calls = new Set(edit.after.scripts.flatMap((script) => script.commands.map((each) => callOf(script, each))));
    for (const old of changed)
      if (!calls.has(callOf(old.script, old.command)))
        changes.pairs.push({ edit, old, successor: successors.get(old) });
  }
  return changes;
}
