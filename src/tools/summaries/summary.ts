export type SummaryKind = 'test' | 'lint' | 'types' | 'build' | 'commit' | 'push';

/** What one line of a tool's output says. */
export interface Reading {
  passed?: number;
  failed?: number;
  /** For a line that gives a result and no numbers. */
  says?: 'passed' | 'failed' | 'empty';
  /** It speaks for one test or package, and not for the run. */
  isPartial?: boolean;
}

export type LineRule = readonly [kind: SummaryKind, line: RegExp, read: Reading | ((line: string) => Reading)];

export const PASSED: Reading = { says: 'passed' };
export const FAILED: Reading = { says: 'failed' };

export function numberIn(line: string, pattern: RegExp): number {
  return Number(pattern.exec(line)?.[1] ?? 0);
}
