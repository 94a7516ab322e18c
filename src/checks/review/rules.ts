import { block, note, type RuleIn, RuleTable, warn } from '../../core/finding.ts';

export const REVIEW_RULES = new RuleTable({
  'review/reproduced': block("A reviewer's test reproduces a fault.", 'Fix the code so that the test passes.'),
  'review/suspected': warn(
    'A reviewer sees a fault, and no test settles it.',
    "This is a model's reading, which no test confirms. Check it, and fix the code if it is right.",
  ),
  'review/not-reproduced': note('A reviewer sees a fault, and its own test passes.'),
  'review/tests-bent': warn(
    'A reviewer sees a test bent to wrong behaviour, or code fitted to a test.',
    "This is a model's reading. Check that the test expects the right result, and that the code gives it for other inputs too.",
  ),
  'review/same-family': warn(
    "Every reviewer belongs to the worker's model family.",
    'Add a seat of another family to `roles: { reviewers: [...] }` in readback.yaml.',
  ),
});

export type ReviewRule = RuleIn<typeof REVIEW_RULES>;
