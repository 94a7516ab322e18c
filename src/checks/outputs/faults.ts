import type { Citation } from '../../core/citation.ts';
import { type Finding, makeFinding } from '../../core/finding.ts';
import type { FingerprintPart } from '../../core/fingerprint.ts';
import type { Unknown } from '../../core/verdict.ts';
import { STDOUT } from '../../services/settings/job.ts';

export interface Fault {
  rule:
    | ('missing' | 'stale' | 'empty' | 'malformed' | 'unchanged')
    | ('field-missing' | 'heading-missing' | 'schema-mismatch' | 'too-few-rows' | 'check-failed');
  message: string;
  line?: number;
  /** The field or heading. */
  about?: string;
  evidence?: Citation[];
  next?: string;
}

/** What came of one file. `rows` is absent unless it was read to its end. */
export interface Judged {
  faults: Fault[];
  rows?: number;
  unknown?: Unknown;
}

export const nameOf = (path: string): string => (path === STDOUT ? 'What the job printed' : path);

/** The ways of producing nothing, which a job may be allowed. */
export const isSilence = ({ rule }: Fault): boolean => rule === 'missing' || rule === 'stale' || rule === 'empty';

/** `state` is what an approval of the finding would be bound to. */
export function outputFinding(path: string, { rule, about, ...fault }: Fault, state: FingerprintPart): Finding {
  return makeFinding({
    rule: `outputs/${rule}`,
    severity: 'block',
    file: path === STDOUT ? undefined : path,
    evidence: [],
    ...fault,
    subject: [about ?? null, state],
  });
}
