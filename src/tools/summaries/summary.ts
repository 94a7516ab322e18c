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

export type SummaryRule = readonly [line: RegExp, read: Reading | ((line: string) => Reading)];
export type LineRule = readonly [kind: SummaryKind, ...rule: SummaryRule];

export const PASSED: Reading = { says: 'passed' };
export const FAILED: Reading = { says: 'failed' };
export const EMPTY: Reading = { says: 'empty' };

export function numberIn(line: string, pattern: RegExp): number {
  return Number(pattern.exec(line)?.[1] ?? 0);
}

/** "2 failed, 10 passed, 1 error". */
export function tally(line: string): Reading {
  return {
    passed: numberIn(line, /(?<!\d)(\d+) pass(?:ed|ing)?\b/),
    failed: numberIn(line, /(?<!\d)(\d+) fail(?:ed|ing)?\b/) + numberIn(line, /(?<!\d)(\d+) errors?\b/),
  };
}

/** "Tests run: 12, Failures: 2, Errors: 0" and "12 examples, 2 failures". */
export function outOfTotal(line: string): Reading {
  const named = (word: string): number =>
    numberIn(line, line.includes(':') ? new RegExp(`${word}: +(\\d+)`, 'i') : new RegExp(`(?<!\\d)(\\d+) ${word}`));
  const failed = named('fail(?:ures?|ed)') + named('errors?');
  return { passed: Math.max(0, numberIn(line, /(\d+)/) - failed - named('(?:skipped|pending|skips)')), failed };
}
