import type { Citation } from './citation.ts';
import { type FingerprintPart, fingerprint } from './fingerprint.ts';

export type Severity = 'block' | 'warn' | 'note';

export interface Finding {
  /** Stays the same while the finding's subject does, wherever its lines move. */
  id: string;
  /** Starts with the id of the check that found it. */
  rule: string;
  severity: Severity;
  message: string;
  file?: string;
  line?: number;
  evidence: Citation[];
  /** What to do about it. */
  next?: string;
  /** The id of another check's finding about the same thing. One approval covers both. */
  sameAs?: string;
  /** The code for `readback approve`, the time at which a person did approve, and who signed, if that is how. */
  approval?: { code: string; approvedAt?: string; signedBy?: string };
}

export interface FindingDraft extends Omit<Finding, 'id' | 'approval'> {
  /** The content that the finding is about. An approval lapses when this changes. */
  subject: FingerprintPart;
}

export function findingId(rule: string, file: string | undefined, subject: FingerprintPart): string {
  return fingerprint(rule, file ?? null, subject).slice(0, 32);
}

export function makeFinding({ subject, ...draft }: FindingDraft): Finding {
  return { id: findingId(draft.rule, draft.file, subject), ...draft };
}
