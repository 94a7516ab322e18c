import { block, note, RuleTable } from '../../core/finding.ts';

export const CLAIMS_RULES = new RuleTable({
  'claims/contradicted': block(
    'The evidence contradicts what the agent said.',
    'Say what the evidence shows, or that it could not be checked.',
  ),
  'claims/stale': note('The code changed after the evidence for a claim.'),
  'claims/unverified': note('The evidence does not settle a claim.'),
});
