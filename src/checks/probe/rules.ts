import { RuleTable, warn } from '../../core/finding.ts';
import { UNNOTICED_RULE, WEAKENED_RULE } from '../../services/settings/severities.ts';

export const PROBE_RULES = new RuleTable({
  [UNNOTICED_RULE]: warn(
    'No test fails when a changed line is broken on purpose.',
    'Add a test that fails on the broken version, or check that the difference cannot matter.',
  ),
  [WEAKENED_RULE]: warn(
    'A test noticed a break before it was edited or removed, and no test does now.',
    'Restore what the test checked, or check that this break no longer matters.',
  ),
});
