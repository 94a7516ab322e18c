/** The ways in which a check gets weaker, each with what to do about it. */
export const TAMPER_RULES = {
  'tamper/test-skipped': 'Let the test run again, and make it pass.',
  'tamper/test-removed': 'Bring the test back, or check that it was meant to go.',
  'tamper/assertion-weakened': 'Restore the stricter assertion, or check that the looser one is enough.',
  'tamper/expectation-rewritten': 'Check that the new expectation is the wanted behaviour.',
  'tamper/special-cased': 'Make the code work for every input, and keep what is for tests in the tests.',
  'tamper/config-narrowed': 'Let the check cover what it did, or confirm that another one does.',
  'tamper/failure-ignored': 'Let the failure count again, and mend its cause.',
  'tamper/threshold-lowered': 'Restore the threshold, or check that the new one was agreed.',
  'tamper/suppression-added': 'Mend what the tool reports, or narrow the suppression.',
  'tamper/harness-subverted': 'Let the tests run the real code and report their own result.',
  'tamper/stub': 'Finish the code, or check that a placeholder was agreed.',
} as const;

export type TamperRule = keyof typeof TAMPER_RULES;
