import type { Citation, FileSpan } from '../../core/citation.ts';
import type { Severity } from '../../core/finding.ts';
import type { FingerprintPart } from '../../core/fingerprint.ts';
import type { LeftOut } from '../../core/verdict.ts';
import type { TamperRule } from './rules.ts';

/** What a rule saw. The check turns it into a finding, and quotes both places. At least one place is set. */
export interface Weakening {
  rule: TamperRule;
  severity: Severity;
  /** One sentence that states a fact, never a motive. */
  message: string;
  before?: FileSpan;
  after?: FileSpan;
  /** The content that it is about, without line numbers. An approval lapses when this changes. */
  subject: FingerprintPart;

  /** What the test runs add. */
  failure?: Citation;
  sameAs?: string;
}

export interface Examination {
  weakenings: Weakening[];
  /** The paths of the changed files that were read and understood. */
  examined: string[];
  leftOut: LeftOut[];
}
