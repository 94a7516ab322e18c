import type { HeldClaim } from '../../core/claim.ts';
import { findingId } from '../../core/finding.ts';
import type { Unknown } from '../../core/verdict.ts';
import { count } from '../../core/words.ts';
import { type Check, type Evidence, mergeOutcomes, type Outcome } from '../check.ts';
import type { Settled } from './by-running.ts';
import { CLAIMS_RULES } from './rules.ts';

const isAboutTests = ({ kind }: HeldClaim): boolean => kind === 'tests-pass' || kind === 'test-count';
const isOpen = ({ status }: HeldClaim): boolean => status === 'stale' || status === 'unverified';

/** Readback's own run outranks a record that is outdated or silent. */
async function settle(held: HeldClaim[], evidence: Evidence): Promise<Settled[]> {
  const { sandbox, settings, liveMessage } = evidence;
  // An agent is not kept waiting for a run that could add nothing to its refusal.
  const isRefuted = liveMessage && held.some((claim) => isAboutTests(claim) && claim.status === 'contradicted');
  const settled: Settled[] = [];
  for (const claim of held) {
    const mayRun = sandbox && settings.tests !== false && !isRefuted && !settled.some(({ whyNot }) => whyNot);
    const isDoubted = isAboutTests(claim) && isOpen(claim) && !claim.isDisclosed;
    settled.push(
      mayRun && isDoubted
        ? await (await import('./by-running.ts')).settleByRunning(evidence, sandbox, claim)
        : { claim },
    );
  }
  return settled;
}

/** At the gate no other check would say that nothing was measured. */
function leftOpen(settled: Settled[], { transcript }: Evidence): Unknown[] {
  const whyNot = settled.find((each) => each.whyNot)?.whyNot;
  if (whyNot) {
    const reason = `The agent says that the tests pass, and Readback could not run them. ${whyNot}`;
    return [{ reason, next: 'Run them yourself.' }];
  }
  if (transcript !== undefined || !settled.some(({ claim }) => isOpen(claim))) return [];
  return [
    {
      reason: "The agent's claims were not checked, since it has written no transcript.",
      next: 'Check them yourself.',
    },
  ];
}

async function judge(held: HeldClaim[], speaker: 'message' | 'description', evidence: Evidence): Promise<Outcome> {
  const { claimFinding } = await import('./final.ts');
  const settled = await settle(held, evidence);
  const claims = settled.map(({ claim }) => claim);
  const supported = claims.filter(({ status }) => status === 'supported').length;
  const place = speaker === 'message' ? 'closing message' : speaker;
  const findings = settled.flatMap(({ claim, failures }) => {
    const finding = claimFinding(claim, speaker);
    // The gate raises an id once, so other failures must have another.
    const isNamedByFailures = finding && failures && evidence.liveMessage;
    return isNamedByFailures ? { ...finding, id: findingId(finding.rule, undefined, failures) } : (finding ?? []);
  });
  return {
    summary: `${count(claims.length, 'claim')} in the ${place}${claims.length > 0 ? `, ${supported} supported` : ''}`,
    examined: claims.length,
    findings,
    claims,
    unknown: evidence.liveMessage ? leftOpen(settled, evidence) : [],
  };
}

export const claimsCheck: Check = {
  id: 'claims',
  rules: CLAIMS_RULES,
  drill: async (context) => (await import('./drill.ts')).drill(context),
  needsNoChange: true,
  async run(evidence) {
    const { transcript: file, liveMessage: finalMessage, description, reader } = evidence;
    const parts: Outcome[] = [];
    if (finalMessage ?? file) {
      const held = await (await import('./final.ts')).holdFinalClaims({
        file,
        finalMessage,
        repository: reader.repository,
      });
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
