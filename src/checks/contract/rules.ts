import { block, type RuleIn, RuleTable, warn } from '../../core/finding.ts';
import { SIGNATURE_RULE } from '../../services/approvals/approval.ts';

const REWRITE = 'Write a criterion that the old code fails, or take failsBefore off it.';

export const CONTRACT_RULES = new RuleTable({
  'contract/criterion-failed': block("A criterion's command fails.", 'Make it hold.'),
  'contract/already-holds': block('A criterion with `failsBefore` holds on the base.', REWRITE),
  'contract/holds-on-old-code': warn(
    'A criterion with `failsBefore` holds on the old code once that has the new tests.',
    REWRITE,
  ),
  [SIGNATURE_RULE]: block(
    'A drafted contract is not signed, or was edited since. One that is on the base warns.',
    'It is not signed, or it was edited since.',
  ),
  'contract/needs-person': warn('A criterion has no command.', 'Check it by eye.'),
});

export type ContractRule = RuleIn<typeof CONTRACT_RULES>;
