import type { Evidence } from '../../check.ts';
import type { Sighting } from './batches.ts';

/** Adds what the test runs showed, when there were any. */
export function heldAgainstRuns(sightings: readonly Sighting[], { oldTests = [] }: Evidence): Sighting[] {
  const results = new Map(oldTests.map((result) => [`${result.start} ${result.path}`, result]));
  // An expectation that was rewritten too would explain the failure just as well.
  const rewritten = new Set(
    sightings.flatMap(({ rule, test }) => (rule === 'tamper/expectation-rewritten' ? [test.testCase] : [])),
  );
  return sightings.flatMap((sighting): Sighting[] => {
    const { rule, severity, says, test } = sighting;
    const result = results.get(`${test.testCase.start} ${test.file.path}`);
    if (!result) return [sighting];
    if (result.fate === 'retired' && rule === 'tamper/test-removed') return [];
    if (
      rule === 'tamper/assertion-weakened' &&
      severity === 'warn' &&
      result.fate === 'failed' &&
      !rewritten.has(test.testCase)
    ) {
      const proven: Sighting['says'] = [
        `${says[0]}; its old form fails on the new code`,
        `${says[1]}; their old forms fail on the new code`,
      ];
      return [{ ...sighting, severity: 'block', says: proven, failure: result.failure }];
    }
    const isSaid = result.finding.severity === 'block' || (result.finding.severity === 'warn' && severity !== 'block');
    return [isSaid ? { ...sighting, sameAs: result.finding.id } : sighting];
  });
}
