import type { Finding } from '../../core/finding.ts';
import type { Outcome } from '../check.ts';
import { touchesOldTests } from './old-tests.ts';
import { isGroupFailure, withStatus } from './results.ts';
import { TESTS_RULES } from './rules.ts';
import type { SuiteRuns, TestRun } from './suite-runs.ts';

/** A test that is written before its code can keep a whole file or package from loading or compiling. */
async function isTestFirst(suiteRuns: SuiteRuns, head: TestRun): Promise<boolean> {
  const { source, tests, harness } = suiteRuns.edits;
  const onlyFailsToLoad = withStatus(head.byId, 'failed').every(([, test]) => isGroupFailure(test));
  return (
    source.length + harness.length === 0 && tests.length > 0 && onlyFailsToLoad && !(await touchesOldTests(suiteRuns))
  );
}

/** What a turn does not answer for becomes a note, and the base is called what it is to the person. */
export async function asTurn(suiteRuns: SuiteRuns, head: TestRun, outcome: Outcome): Promise<Outcome> {
  const excusesFailure = outcome.findings.length > 0 && (await isTestFirst(suiteRuns, head));
  const findings = outcome.findings.map((finding): Finding => {
    const isQuiet =
      TESTS_RULES.made(finding, 'tests/already-failing', 'tests/flaky') ||
      (excusesFailure && TESTS_RULES.made(finding, 'tests/failing', 'tests/command-failed'));
    const message = finding.message.replace(/ on the base\.$/, ' before this turn.');
    return { ...finding, message, ...(isQuiet && { severity: 'note', next: undefined }) };
  });
  return { ...outcome, findings };
}
