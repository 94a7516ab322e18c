import type { HeldClaim } from '../../core/claim.ts';
import { count } from '../../core/words.ts';
import type { Check, Evidence } from '../check.ts';
import { settleByRunning } from '../tests/own-run.ts';

function isOpenTestClaim({ kind, status }: HeldClaim): boolean {
  return kind === 'tests-pass' && (status === 'stale' || status === 'unverified');
}

/** Readback's own run outranks a record that is outdated or silent. The tests check has mostly made that run already. */
async function withOwnRun(claim: HeldClaim, evidence: Evidence): Promise<HeldClaim> {
  const { workbench, settings } = evidence;
  if (!workbench || settings.tests === false || !isOpenTestClaim(claim) || claim.isDisclosed) return claim;
  return (await settleByRunning(evidence, workbench, claim, () => settings.timeoutSeconds)).claim;
}

export const claimsCheck: Check = {
  id: 'claims',
  drill: async (ground) => (await import('./drill.ts')).drill(ground),
  needsNoChange: true,
  async run(evidence) {
    if (evidence.transcript === undefined) return undefined;
    const { claimFinding, holdFinalClaims } = await import('./final.ts');
    const held = await holdFinalClaims({ file: evidence.transcript, repository: evidence.reader.repository });
    const claims: HeldClaim[] = [];
    for (const claim of held.claims) claims.push(await withOwnRun(claim, evidence));
    const findings = new Map(claims.flatMap((claim) => claimFinding(claim) ?? []).map((each) => [each.id, each]));
    const supported = claims.filter(({ status }) => status === 'supported').length;
    const unknown = held.summary?.unknownRecords ?? 0;
    return {
      summary: `${count(claims.length, 'claim')} in the closing message${claims.length > 0 ? `, ${supported} supported` : ''}`,
      examined: claims.length,
      findings: [...findings.values()],
      leftOut:
        unknown > 0
          ? [{ item: `${count(unknown, 'record')} of the transcript`, reason: 'damaged, or of an unknown kind' }]
          : [],
    };
  },
};
