import type { Citation } from '../../core/citation.ts';
import type { Finding } from '../../core/finding.ts';
import type { FingerprintPart } from '../../core/fingerprint.ts';
import type { Unknown } from '../../core/verdict.ts';
import { STDOUT } from '../../services/settings/job.ts';
import type { Fields } from './field-census.ts';
import { OUTPUTS_RULES, type OutputsRule } from './rules.ts';

export interface Fault {
  rule: OutputsRule;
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
  fields?: Fields;
  unknown?: Unknown;
}

export const nameOf = (path: string): string => (path === STDOUT ? 'What the job printed' : path);

/** The ways of producing nothing, which a job may be allowed. */
export const isSilence = (fault: Fault): boolean =>
  OUTPUTS_RULES.made(fault, 'outputs/missing', 'outputs/stale', 'outputs/empty');

/** `state` is what an approval of the finding would be bound to. */
export function outputFinding(path: string, { about, ...fault }: Fault, state: FingerprintPart): Finding {
  return OUTPUTS_RULES.finding({ file: path === STDOUT ? undefined : path, ...fault, subject: [about ?? null, state] });
}
