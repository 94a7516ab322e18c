import type { ParsedFile } from '../../languages/model/source-model.ts';
import type { TestResult } from '../../tools/results/test-run.ts';
import { brokenGroups, isGroupFailure, ran } from './results.ts';
import { type Candidate, candidates, findSuccessors } from './successors.ts';
import type { SuiteRuns, TestRun } from './suite-runs.ts';
import { parseAll } from './test-edits.ts';

/** Which tests stopped running with the change, which began to, and which of those are the same test. */
export interface TestSetDiff {
  lost: Candidate[];
  successors: Map<string, Candidate>;
  added: Candidate[];
  /** The changed files that hold tests, on each side. */
  before: ParsedFile[];
  after: ParsedFile[];
}

export async function diffTestSets(
  { reader, edits }: SuiteRuns,
  head: TestRun,
  base: TestRun | undefined,
): Promise<TestSetDiff> {
  const files = [...edits.tests, ...edits.inline];
  const [before, after] = [await parseAll(reader, files, 'before'), await parseAll(reader, files, 'after')];
  const onlyIn = (run: TestRun | undefined, other: TestRun | undefined): [string, TestResult][] => {
    // A test in a file that did not load is accounted for by that failure.
    const broken = other ? brokenGroups(other.byId) : new Map();
    return [...(run?.byId ?? [])].filter(
      ([id, test]) => ran(test) && !isGroupFailure(test) && !ran(other?.byId.get(id)) && !broken.has(test.group),
    );
  };
  const lost = candidates(onlyIn(base, head), before);
  const gained = candidates(onlyIn(head, base), after);
  // A test that is still there and skipped has no successor, however like it a new one is.
  const successors = findSuccessors(
    lost.filter(({ id }) => !head.byId.has(id)),
    gained,
  );
  const renamed = new Set(successors.values());
  return { lost, successors, added: gained.filter((candidate) => !renamed.has(candidate)), before, after };
}
