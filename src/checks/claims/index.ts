import type { HeldClaim } from '../../core/claim.ts';
import { count } from '../../core/words.ts';
import { type Check, type Evidence, mergeOutcomes, type Outcome } from '../check.ts';
import { settleByRunning } from '../tests/own-run.ts';

function isOpenTestClaim({ kind, status }: HeldClaim): boolean {
  return kind === 'tests-pass' && (status === 'stale' || status === 'unverified');
}

/** Readback's own run outranks a record that is outdated or silent. The tests check has mostly made that run already. */
async function withOwnRun(claim: HeldClaim, evidence: Evidence): Promise<HeldClaim> {
  const { sandbox, settings } = evidence;
  if (!sandbox || settings.tests === false || !isOpenTestClaim(claim) || claim.isDisclosed) return claim;
  return (await settleByRunning(evidence, sandbox, claim, () => settings.timeoutSeconds)).claim;
}

async function judge(held: HeldClaim[], speaker: 'message' | 'description', evidence: Evidence): Promise<Outcome> {
  const { claimFinding } = await import('./final.ts');
  const claims: HeldClaim[] = [];
  for (const claim of held) claims.push(await withOwnRun(claim, evidence));
  const supported = claims.filter(({ status }) => status === 'supported').length;
  const place = speaker === 'message' ? 'closing message' : speaker;
  return {
    summary: `${count(claims.length, 'claim')} in the ${place}${claims.length > 0 ? `, ${supported} supported` : ''}`,
    examined: claims.length,
    findings: claims.flatMap((claim) => claimFinding(claim, speaker) ?? []),
  };
}

export const claimsCheck: Check = {
  id: 'claims',
  drill: async (context) => (await import('./drill.ts')).drill(context),
  needsNoChange: true,
  async run(evidence) {
    const { transcript: file, description, reader } = evidence;
    const parts: Outcome[] = [];
    if (file !== undefined) {
      const held = await (await import('./final.ts')).holdFinalClaims({ file, repository: reader.repository });
      const unknown = held.summary?.unknownRecords ?? 0;
      const item = `${count(unknown, 'record')} of the transcript`;
      const leftOut = unknown > 0 ? [{ item, reason: 'damaged, or of an unknown kind' }] : [];
      parts.push({ ...(await judge(held.claims, 'message', evidence)), leftOut });
    }
    if (description !== undefined) {
      const held = await (await import('./description.ts')).holdDescription(description, evidence);
      parts.push(await judge(held, 'description', evidence));
    }
    if (parts.length === 0) return undefined;
    const merged = mergeOutcomes(parts.map(({ summary }) => summary).join('; '), parts);
    return { ...merged, findings: [...new Map(merged.findings.map((each) => [each.id, each])).values()] };
  },
};
