import type { TestResult } from '../../tools/results/test-run.ts';

/** A run's tests by an id that is the same in every run of any tree. */
export type TestsById = ReadonlyMap<string, TestResult>;

export function indexTests(tests: readonly TestResult[]): TestsById {
  const byId = new Map<string, TestResult>();
  const seen = new Map<string, number>();
  for (const test of tests) {
    const name = JSON.stringify([test.group, ...test.title]);
    const twins = seen.get(name) ?? 0;
    seen.set(name, twins + 1);
    byId.set(`${name}${twins}`, test);
  }
  return byId;
}

export const isGroupFailure = (test: TestResult): boolean => test.title.length === 0;
export const ran = (test: TestResult | undefined): boolean => test !== undefined && test.status !== 'skipped';
export const nameOf = (test: TestResult): string => (isGroupFailure(test) ? test.group : test.title.join(' > '));

export function withStatus(tests: TestsById, status: TestResult['status']): [string, TestResult][] {
  return [...tests].filter(([, test]) => test.status === status);
}

/** The failures of groups that did not load or build, by group. */
export function brokenGroups(tests: TestsById): Map<string, TestResult> {
  return new Map(
    [...tests.values()]
      .filter((test) => isGroupFailure(test) && test.status === 'failed')
      .map((test) => [test.group, test]),
  );
}

/** A program that crashes is reported under its own name, and otherwise only by its cases. */
export function caseInside(tests: readonly TestResult[], { group, title }: TestResult): TestResult | undefined {
  const isInside = (test: TestResult): boolean =>
    test.group === group && test.title.length > title.length && title.every((part, at) => test.title[at] === part);
  return tests.find((test) => ran(test) && isInside(test));
}

/** A parent that fails because its subtest does is not a second failure. */
export function withoutParents<T extends { test: TestResult }>(items: readonly T[]): T[] {
  const key = (group: string, title: string[]): string => JSON.stringify([group, ...title]);
  const parents = new Set(
    items.flatMap(({ test }) => test.title.slice(1).map((_, depth) => key(test.group, test.title.slice(0, depth + 1)))),
  );
  return items.filter(({ test }) => !parents.has(key(test.group, test.title)));
}
