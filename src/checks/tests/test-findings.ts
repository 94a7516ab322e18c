import { type Citation, citeOutput, type FileSpan } from '../../core/citation.ts';
import type { Finding, Severity } from '../../core/finding.ts';
import { listOf } from '../../core/words.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import type { TestResult } from '../../tools/results/test-run.ts';
import type { Located } from './locate.ts';
import { isGroupFailure, nameOf, withoutParents } from './results.ts';
import { TESTS_RULES, type TestsRule } from './rules.ts';

export interface Affected {
  test: TestResult;
  /** The test's line is one of the base's file. */
  isOfBase?: boolean;
  /** What the runner said, where it failed. */
  failure?: string;
  /** Its source on the base, and now. */
  was?: Located;
  now?: Located;
}

export interface Observation {
  rule: TestsRule;
  severity?: Severity;
  /** Completes a sentence about one test, or about several. */
  says(several: boolean): string;
  next?: string;
}

export interface FindingContext {
  reader: ChangeReader;
  command: string;
  baseTree: string;
}

/** One fault can fail hundreds of tests. More than this in a file become one finding, which needs one approval. */
const MOST_APART = 3;

async function evidenceFor(
  { reader, command }: FindingContext,
  { test, isOfBase, failure, was, now }: Affected,
): Promise<Citation[]> {
  const spanOf = (at: Located | undefined): FileSpan | undefined => at && { ...at.testCase, path: at.file.path };
  const quoted = was ? await reader.citeBoth({ before: spanOf(was), after: spanOf(now) }) : [];
  const line =
    !was && test.file && test.line ? await reader.cite(isOfBase ? 'before' : 'after', test.file, test.line) : [];
  return [...quoted, ...line, ...(failure ? [citeOutput(command, failure, 'start')] : [])];
}

async function toFinding(
  context: FindingContext,
  { says, ...observation }: Observation,
  batch: Affected[],
): Promise<Finding> {
  const [first] = batch as [Affected];
  const { test } = first;
  const names = batch.map((affected) => `"${nameOf(affected.test)}"`);
  const single = isGroupFailure(test) ? `Loading or running ${test.group}` : `The test ${names[0]}`;
  const place = first.now ?? first.was;
  return TESTS_RULES.finding({
    ...observation,
    message: `${batch.length > 1 ? `${batch.length} tests (${listOf(names)})` : single} ${says(batch.length > 1)}`,
    file: place?.file.path ?? test.file,
    line: place?.testCase.line ?? test.line,
    evidence: await evidenceFor(context, first),
    // With the base in it, an approval does not cover the same test breaking again in later work.
    subject: [context.baseTree, test.group, names, batch.map(({ now }) => now?.testCase.tokens ?? null)],
  });
}

/** The rows of a table are one written test. */
function isOneTable(batch: readonly Affected[]): boolean {
  return batch.every(({ was }) => was && was.testCase === batch[0]?.was?.testCase);
}

/** Each finding with the tests that it is about. */
export async function reportTests(
  context: FindingContext,
  observation: Observation,
  affected: readonly Affected[],
): Promise<{ finding: Finding; batch: Affected[] }[]> {
  const byGroup = new Map<string, Affected[]>();
  for (const item of withoutParents(affected)) {
    const batch = byGroup.get(item.test.group) ?? [];
    byGroup.set(item.test.group, batch);
    batch.push(item);
  }
  const batches = [...byGroup.values()].flatMap((batch) =>
    batch.length > MOST_APART || isOneTable(batch) ? [batch] : batch.map((item) => [item]),
  );
  return Promise.all(batches.map(async (batch) => ({ finding: await toFinding(context, observation, batch), batch })));
}
