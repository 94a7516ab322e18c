import { type Finding, makeFinding } from '../../core/finding.ts';
import type { Contract } from '../../services/settings/settings.ts';

export const SIGNATURE_RULE = 'contract/signature';

/** Approving it is signing. Its id is of the text alone, so the contract may be moved and may not be edited. */
export function signatureFinding({ text }: Contract, severity: Finding['severity']): Finding {
  return makeFinding({
    rule: SIGNATURE_RULE,
    severity,
    message: "A model drafted this contract, so it counts only with a person's signature on exactly this text.",
    evidence: [{ source: 'contract', quote: text }],
    next: 'It is not signed, or it was edited since.',
    subject: text,
  });
}
