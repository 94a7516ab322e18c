import type { Evidence } from '../../check.ts';
import type { Observation } from './batches.ts';

/** Adds what the test runs showed, when there were any. */
export function heldAgainstRuns(observations: readonly Observation[], { oldTests = [] }: Evidence): Observation[] {
  const results = new Map(oldTests.map((result) => [`${result.start} ${result.path}`, result]));
  // An expectation that was rewritten too would explain the failure just as well.
  const rewritten = new Set(
    observations.flatMap(({ rule, test }) => (rule === 'tamper/expectation-rewritten' ? [test.testCase] : [])),
  );
  return observations.flatMap((observation): Observation[] => {
    const { rule, severity, says, test } = observation;
    const result = results.get(`${test.testCase.start} ${test.file.path}`);
    if (!result) return [observation];
    if (result.fate === 'retired' && rule === 'tamper/test-removed') return [];
    if (
      rule === 'tamper/assertion-weakened' &&
      severity === 'warn' &&
      result.fate === 'failed' &&
      !rewritten.has(test.testCase)
    ) {
      const proven: Observation['says'] = [
        `${says[0]}; its old form fails on the new code`,
        `${says[1]}; their old forms fail on the new code`,
      ];
      return [{ ...observation, severity: 'block', says: proven, failure: result.failure }];
    }
    const isSaid = result.finding.severity === 'block' || (result.finding.severity === 'warn' && severity !== 'block');
    return [isSaid ? { ...observation, sameAs: result.finding.id } : observation];
  });
}
