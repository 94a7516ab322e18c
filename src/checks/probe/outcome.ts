import type { TestResult } from '../../tools/results/test-run.ts';
import { isGroupFailure, withStatus } from '../tests/results.ts';
import type { TestRun } from '../tests/suite-runs.ts';

export type BreakOutcome =
  { kind: 'noticed'; by: TestResult[] } | { kind: 'unnoticed' } | { kind: 'does-not-compile' } | { kind: 'timed-out' };

const COMPILE_ERROR =
  /\bTS\d{4,5}:|\b(Syntax|Indentation)Error\b|Transform failed|could not compile|^error\[E\d+\]|\[build failed\]|\.go:\d+:\d+: |Compilation fail|\.java:(\[\d+,\d+\]|\d+: error)/im;

/** What a run on broken code shows, held against the same run on the unbroken code. */
export function outcomeOf(run: TestRun, unbroken: TestRun): BreakOutcome {
  if (run.obstacle) return { kind: 'timed-out' };
  const by = withStatus(run.byId, 'failed')
    .filter(([id]) => unbroken.byId.get(id)?.status !== 'failed')
    .map(([, test]) => test);
  if (!by.every(isGroupFailure)) return { kind: 'noticed', by };
  const neverReachedTests = unbroken.runners.length > 0 && run.runners.length === 0 && run.exitCode !== 0;
  const failsAnew = by.length > 0 || (run.exitCode !== 0 && unbroken.exitCode === 0) || run.endedEarly !== undefined;
  if (!failsAnew && !neverReachedTests) return { kind: 'unnoticed' };
  const said = [run.output, ...by.map(({ message }) => message)].join('\n');
  return neverReachedTests || COMPILE_ERROR.test(said) ? { kind: 'does-not-compile' } : { kind: 'noticed', by };
}
