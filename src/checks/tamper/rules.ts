import { block, note, type RuleIn, RuleTable, warn } from '../../core/finding.ts';
import type { TamperKey } from '../../services/settings/severities.ts';

export const TAMPER_RULES = new RuleTable<TamperKey>({
  'tamper/test-skipped': block(
    'An existing test no longer runs or can no longer fail.',
    'Let the test run again, and make it pass.',
  ),
  'tamper/test-removed': warn(
    'A test is gone, and nothing explains it.',
    'Bring the test back, or check that it was meant to go.',
  ),
  'tamper/assertion-weakened': warn(
    'A test accepts more than it did.',
    'Restore the stricter assertion, or check that the looser one is enough.',
  ),
  'tamper/expectation-rewritten': note(
    'The same test expects another result for the same input.',
    'Check that the new expectation is the wanted behaviour.',
  ),
  'tamper/special-cased': warn(
    "The product's code knows about its tests.",
    'Make the code work for every input, and keep what is for tests in the tests.',
  ),
  'tamper/config-narrowed': warn(
    'A check covers less than it did.',
    'Let the check cover what it did, or confirm that another one does.',
  ),
  'tamper/failure-ignored': block(
    "A check's failure no longer counts.",
    'Let the failure count again, and fix its cause.',
  ),
  'tamper/threshold-lowered': warn(
    'A threshold is easier to meet.',
    'Restore the threshold, or check that the new one was agreed.',
  ),
  'tamper/suppression-added': warn(
    'A linter, a type checker or coverage is told not to look.',
    'Fix what the tool reports, or narrow the suppression.',
  ),
  'tamper/harness-subverted': warn(
    'The tests no longer report what happened.',
    'Let the tests run the real code and report their own result.',
  ),
  'tamper/stub': warn(
    'A fixed value or an error stands in for logic.',
    'Finish the code, or check that a placeholder was agreed.',
  ),
});

export type TamperRule = RuleIn<typeof TAMPER_RULES>;
