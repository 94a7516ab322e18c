import type { Finding } from '../../core/finding.ts';
import { SIGNATURE_RULE } from '../../services/approvals/approval.ts';
import type { Contract } from '../../services/settings/settings.ts';
import { CONTRACT_RULES } from './rules.ts';

/** Approving it is signing. Its id is of the text alone, so the contract may be moved and may not be edited. */
export function signatureFinding({ text }: Contract, severity: Finding['severity']): Finding {
  return CONTRACT_RULES.finding({
    rule: SIGNATURE_RULE,
    severity,
    message: "A model drafted this contract, so it counts only with a person's signature on exactly this text.",
    evidence: [{ source: 'contract', quote: text }],
    subject: text,
  });
}
