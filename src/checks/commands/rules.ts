import { block, RuleTable, warn } from '../../core/finding.ts';

export const COMMANDS_RULES = new RuleTable({
  'commands/failed': block('One of `commands` fails, and did not on the base.', 'Fix what it reports.'),
  'commands/already-failing': warn(
    'One of `commands` fails with the same output on the base. With other output, the answer is `unknown`.',
  ),
});
