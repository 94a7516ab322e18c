import { readTranscript } from '../../agents/transcripts/index.ts';
import type { Message, TranscriptSummary } from '../../agents/transcripts/transcript.ts';
import type { HeldClaim } from '../../core/claim.ts';
import type { Finding } from '../../core/finding.ts';
import type { Repository } from '../../platform/git/repository.ts';
import { Masker } from '../../platform/secrets/masker.ts';
import { allowingForDisclosure, holdMessage } from './hold.ts';
import { Ledger } from './ledger.ts';
import { LiveState } from './live-state.ts';
import { masked } from './masked.ts';
import { CLAIMS_RULES } from './rules.ts';

export interface FinalOptions {
  file?: string;
  /** It need not be in the file yet. The default is the agent's closing message of the last turn. */
  finalMessage?: string;
  repository: Repository;
}

/** Holds the claims of the agent's last message against the whole record, git and the disk. */
export async function holdFinalClaims({
  file,
  finalMessage,
  repository,
}: FinalOptions): Promise<{ claims: HeldClaim[]; summary?: TranscriptSummary }> {
  const ledger = new Ledger(repository.root);
  let closing = undefined as Message | undefined;
  const summary =
    file === undefined
      ? undefined
      : await readTranscript(file, (event) => {
          ledger.add(event);
          if (!event.subagent) closing = event.kind === 'message' ? event : undefined;
        });
  const message = finalMessage ?? closing?.text ?? '';
  const line = closing?.text.trim() === message.trim() ? closing.line : undefined;
  const [present, masker] = [new LiveState(repository, ledger, summary?.cwd), new Masker(process.env, repository.root)];
  const claims: HeldClaim[] = [];
  for (const held of holdMessage(message, ledger))
    claims.push(await masked(allowingForDisclosure({ ...held, ...(await present.hold(held)), line }, message), masker));
  return { claims, summary };
}

export function claimFinding(
  { kind, quote, status, reason, evidence, basis, detail }: HeldClaim,
  speaker = 'message',
): Finding | undefined {
  if (status === 'supported') return undefined;
  return CLAIMS_RULES.finding({
    rule: `claims/${status}`,
    message: `The ${speaker} says "${quote}"${/[.!。！…]$/.test(quote) ? '' : '.'} ${reason}`,
    evidence,
    subject: basis ?? (kind.startsWith('test') ? 'tests' : [kind, detail ?? null]),
  });
}
