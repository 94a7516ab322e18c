import { block, type RuleIn, RuleTable, warn } from '../../core/finding.ts';
import { PROPOSAL_RULE } from '../../services/approvals/approval.ts';

export const RUN_RULES = new RuleTable({
  [PROPOSAL_RULE]: warn('The worker proposes to go beyond its contract, and a person decides.'),
  'run/merge': block("Verified work is ready to be merged, and waits for a person's approval."),
});

export type RunRule = RuleIn<typeof RUN_RULES>;
