import { resolve } from 'node:path';
import { openRepository } from '../adapters/git/repository.ts';
import { worktreeFolders } from '../adapters/git/state.ts';
import { Masker } from '../adapters/secrets/masker.ts';
import { findTranscripts } from '../adapters/transcripts/discover.ts';
import { readTranscript } from '../adapters/transcripts/index.ts';
import { holdMessage } from '../checks/claims/hold.ts';
import { Ledger } from '../checks/claims/ledger.ts';
import { masked } from '../checks/claims/masked.ts';
import type { Audit, AuditedClaim } from '../core/claim.ts';
import { ReadbackError } from '../core/errors.ts';

export interface AuditOptions {
  cwd?: string;
  /** Relative to `cwd`. Without any, the past transcripts of the repository at `cwd`. */
  files?: string[];
  signal?: AbortSignal;
}

async function discover(cwd: string): Promise<string[]> {
  const { root } = await openRepository(cwd).catch((error: unknown) => {
    if (!(error instanceof ReadbackError)) throw error;
    throw new ReadbackError(`${error.message} Or name transcripts: \`readback audit FILE...\`.`);
  });
  return findTranscripts([root, ...(await worktreeFolders(root))], process.env);
}

/** A past claim is held against its own transcript alone, since git and the disk have moved on. */
async function auditFile(file: string, cwd: string, masker: Masker, audit: Audit): Promise<void> {
  const ledger = new Ledger();
  const held: Parameters<typeof masked>[0][] = [];
  const { agent, records, unknownRecords } = await readTranscript(resolve(cwd, file), (event) => {
    ledger.add(event);
    if (event.kind === 'message' && !event.subagent)
      for (const claim of holdMessage(event.text, ledger)) held.push({ line: event.line, ...claim, run: undefined });
  });
  audit.transcripts.push({ file, agent, records, unknownRecords });
  for (const claim of held) {
    const { line = 0, kind, quote, status, reason, evidence } = await masked(claim, masker);
    const shown: AuditedClaim = {
      file,
      line,
      kind: kind === 'types-pass' ? 'check-pass' : kind,
      quote,
      status,
      reason,
      evidence,
    };
    audit.claims.push(shown);
  }
}

/** Holds every claim in the transcripts against what had happened when it was made. */
export async function audit({ cwd = '.', files = [], signal }: AuditOptions = {}): Promise<Audit> {
  const result: Audit = { version: 1, claims: [], transcripts: [], unreadable: [] };
  const masker = new Masker(process.env);
  for (const file of new Set(files.length > 0 ? files : await discover(cwd))) {
    signal?.throwIfAborted();
    try {
      await auditFile(file, cwd, masker, result);
    } catch (error) {
      if (files.length > 0 || !(error instanceof ReadbackError)) throw error;
      result.unreadable.push({ file, reason: error.message });
    }
  }
  return result;
}
