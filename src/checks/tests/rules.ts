import { block, note, type RuleIn, RuleTable, warn } from '../../core/finding.ts';

const RUN_TO_END = 'Fix the code so that it runs to its end and passes.';

export const TESTS_RULES = new RuleTable({
  'tests/failing': block('A test fails, twice, and did not on the base.', 'Fix the code so that it passes.'),
  'tests/command-failed': block('The command fails outside its tests, and did not on the base.', RUN_TO_END),
  'tests/ended-early': block(
    'The command exits with 0 before its tests have finished, and did not on the base.',
    RUN_TO_END,
  ),
  'tests/no-longer-runs': block(
    "A test of the base no longer runs, and fails on the new code with the base's test settings. A warning if the base's tests no longer build, or the new code itself makes the runner skip the test, or no longer generates one that failed. A note if the test would still pass.",
    'Bring the test back and make it pass.',
  ),
  'tests/removed-with-feature': note('A test was removed together with the code that it tested.'),
  'tests/pinned-behaviour-changed': warn(
    'A test or its fixtures were edited, and the old version fails on the new code. A note under `mayChangeTests`.',
    'Pinned behaviour changed; check that this was asked for.',
  ),
  'tests/already-failing': warn('A test fails on both sides.'),
  'tests/flaky': warn(
    'A test fails, then passes on identical code in the same order.',
    'It is flaky; check whether the change made it so.',
  ),
  'tests/never-ran': warn(
    'The test command leaves out a new test file, and runs those beside it. A note for any other new test that did not run.',
    'Have the test command collect it, and see that it passes.',
  ),
  'tests/rests-on-ignored': block(
    'Tests fail without an ignored file that the change made, edited or newly ignored. A warning if they only run differently.',
    'Commit the file, or undo it, so that a checkout behaves as this folder does.',
  ),
  'tests/stale-build': warn(
    'Tests load ignored build output that is older than the changed source. The verdict is then `unknown`.',
    'Build the project, and verify again.',
  ),
  'tests/proves-nothing': note('Every new test also passes on the old code.'),
});

export type TestsRule = RuleIn<typeof TESTS_RULES>;
