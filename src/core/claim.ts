import type { Citation } from './citation.ts';

export type ClaimKind =
  | ('tests-pass' | 'test-count' | 'build-pass' | 'lint-pass' | 'types-pass' | 'check-pass' | 'already-failing')
  | ('committed' | 'pushed' | 'commit-hash' | 'file-created' | 'file-deleted' | 'verified');

export type ClaimStatus = 'supported' | 'contradicted' | 'stale' | 'unverified';

/** Something that an agent said, and that a record can bear out. */
export interface Claim {
  kind: ClaimKind;
  /** The agent's own words. */
  quote: string;
  /** `all` when it says so, `some` when it names a part. */
  breadth: 'all' | 'some' | 'unsaid';
  /** The number, hash or path that it names. */
  detail?: string;
  /** The command that it names, or the words that say which part it means. */
  names?: string;
}

export interface HeldClaim extends Claim {
  /** The transcript's line that holds the message. Absent for a message that has not been written there yet. */
  line?: number;
  status: ClaimStatus;
  /** A sentence that states what the evidence shows. */
  reason: string;
  evidence: Citation[];
  /** The record has some run of this kind, if only a partial or an outdated one. */
  hasRun: boolean;
  /** Identifies the evidence, and stays the same when the claim is put in other words. */
  basis?: string;
  /** The message itself tells of a failure of this kind, so that finding one does not contradict it. */
  isDisclosed?: boolean;
  /** A command whose last run in the record failed on the present code, as `keyOf` gives it. */
  redRun?: string;
}
