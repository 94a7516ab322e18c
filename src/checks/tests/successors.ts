import type { ParsedFile } from '../../languages/model/source-model.ts';
import { pairTests } from '../../languages/model/test-matching.ts';
import type { TestResult } from '../../tools/results/test-run.ts';
import { type Located, locate } from './locate.ts';

export interface Candidate {
  id: string;
  test: TestResult;
  place?: Located;
}

export function candidates(tests: readonly [string, TestResult][], files: readonly ParsedFile[]): Candidate[] {
  return tests.map(([id, test]) => ({ id, test, place: locate(test, files) }));
}

/** By the id of a test that stopped running, the one that began to in its place. */
export function findSuccessors(lost: readonly Candidate[], gained: readonly Candidate[]): Map<string, Candidate> {
  const pairs = pairTests(lost, gained, ({ test, place }) => ({
    name: test.title.at(-1) ?? '',
    tokens: place?.testCase.tokens,
  }));
  return new Map([...pairs].map(([was, now]) => [was.id, now]));
}
