import type { TranscriptSummary } from '../../agents/transcripts/transcript.ts';
import type { HeldClaim } from '../../core/claim.ts';

export interface AuditedClaim extends Pick<HeldClaim, 'kind' | 'quote' | 'status' | 'reason' | 'evidence'> {
  file: string;
  line: number;
}

/** A call that the guard would have measured, and asked about had something been at stake. */
export interface AuditedHazard {
  file: string;
  line: number;
  rule: string;
  /** A shell's command line, or else the `path` that an editing tool wrote. */
  command?: string;
  path?: string;
  /** Completes "It may ...". */
  may: string;
}

export interface Audit {
  version: 1;
  claims: AuditedClaim[];
  /** The counts are of the calls that ran. */
  guard: { commands: number; edits: number; hazards: AuditedHazard[] };
  transcripts: ({ file: string } & Omit<TranscriptSummary, 'cwd'>)[];
  /** Transcripts that were found or named, and could not be read. */
  unreadable: { file: string; reason: string }[];
}
