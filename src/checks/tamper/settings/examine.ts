import type { ChangedFile } from '../../../core/change.ts';
import { type LeftOut, UNREAD_CHECKS } from '../../../core/verdict.ts';
import { shorten } from '../../../core/words.ts';
import type { Evidence } from '../../check.ts';
import type { Examination, Weakening } from '../weakening.ts';
import { weakerCommands } from './commands.ts';
import { type Comparison, type Edit, isWorkflow, keptFiles, Side } from './comparison.ts';
import { lessEnforced } from './enforcement.ts';
import { subvertedHarness } from './harness.ts';
import { narrowedPatterns } from './patterns.ts';
import { pairRuns } from './run-pairs.ts';
import { diffSettings } from './setting-edits.ts';
import { loweredThresholds } from './thresholds.ts';
import { weakerValues } from './values.ts';

const RANK = { block: 0, warn: 1, note: 2 };

/** One edit can be seen from several scripts that call each other. */
function withoutRepeats(weakenings: Weakening[]): Weakening[] {
  const distinct = new Map<string, Weakening>();
  for (const weakening of weakenings.toSorted((a, b) => RANK[a.severity] - RANK[b.severity])) {
    const { rule, before, after, subject } = weakening;
    const key = JSON.stringify([rule, (after ?? before)?.path, (after ?? before)?.line, subject]);
    if (!distinct.has(key)) distinct.set(key, weakening);
  }
  return [...distinct.values()];
}

export async function examine(evidence: Evidence, files: ChangedFile[]): Promise<Examination> {
  const [before, after] = [new Side(evidence.reader.before), new Side(evidence.reader.after)];
  const leftOut: LeftOut[] = [];
  const read = async (file: ChangedFile): Promise<Edit[]> => {
    if (file.after && file.after.kind !== 'file') return [];
    try {
      const [old, current] = await Promise.all([before.read(file.before?.path), after.read(file.after?.path)]);
      return [{ path: file.path, before: old, after: current }];
    } catch (error) {
      const cause = shorten(String((error as Error).message).split('\n')[0] ?? '', 100);
      const reason = `one version of it cannot be parsed (${cause})`;
      leftOut.push({ item: file.path, reason: isWorkflow(file.path) ? `${UNREAD_CHECKS}: ${reason}` : reason });
      return [];
    }
  };
  const edits = (await Promise.all(files.map(read))).flat();
  const comparison: Comparison = { before, after, edits, keptFiles: keptFiles(evidence) };
  const runs = await pairRuns(comparison);
  const settings = diffSettings(edits);
  const weakenings = [
    ...(await weakerCommands(comparison, runs)),
    ...(await narrowedPatterns(comparison, settings, runs.fresh)),
    ...(await lessEnforced(comparison)),
    ...loweredThresholds(settings),
    ...weakerValues(settings),
    ...edits.flatMap(subvertedHarness),
  ];
  return {
    weakenings: withoutRepeats(weakenings),
    examined: edits.map(({ path }) => path),
    leftOut: leftOut.sort((a, b) => a.item.localeCompare(b.item)),
  };
}
