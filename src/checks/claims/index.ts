import type { HeldClaim } from '../../core/claim.ts';
import { groupBy } from '../../core/collections.ts';
import { findingId } from '../../core/finding.ts';
import type { Unknown } from '../../core/verdict.ts';
import { count } from '../../core/words.ts';
import { type Check, type Evidence, mergeOutcomes, type Outcome } from '../check.ts';
import type { Settled } from './by-running.ts';
import { isOpen } from './holding.ts';
import { CLAIMS_RULES } from './rules.ts';

const isAboutTests = ({ kind }: HeldClaim): boolean => kind === 'tests-pass' || kind === 'test-count';
/** A model that repeats itself can make thousands. More of one kind and status than this are one finding. */
const MOST_APART = 5;

/** Readback's own run outranks the record. It is made for a claim's sake alone only where the record leaves doubt. */
async function settle(held: HeldClaim[], evidence: Evidence): Promise<Settled[]> {
  const { sandbox, settings, measured = [] } = evidence;
  const [, tests] = measured.find(([id]) => id === 'tests') ?? [];
  const hasRun = tests !== undefined && 'examined' in tests && tests.examined > 0;
  const settled: Settled[] = [];
  const known = new Map<string, Settled>();
  let mayRun = settings.tests !== false && !(tests && 'timedOut' in tests && tests.timedOut);
  for (const claim of held) {
    const isWorthRun = isAboutTests(claim) && !claim.isDisclosed && (hasRun || claim.status !== 'supported');
    if (!sandbox || !mayRun || !isWorthRun) {
      settled.push({ claim });
      continue;
    }
    const key = JSON.stringify([claim.kind, claim.status, claim.breadth, claim.hasRun, claim.redRun, claim.reason]);
    const first = known.get(key) ?? (await (await import('./by-running.ts')).settleByRunning(evidence, sandbox, claim));
    known.set(key, first);
    settled.push({ ...first, claim: { ...first.claim, quote: claim.quote, detail: claim.detail } });
    mayRun = !first.whyNot;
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

function fewest(alike: Settled[]): Settled[] {
  const [first] = alike;
  if (!first || alike.length <= MOST_APART) return alike;
  const reason = `${first.claim.reason} The same goes for ${count(alike.length - 1, 'more claim')}.`;
  return [{ ...first, claim: { ...first.claim, reason } }];
}

async function judge(held: HeldClaim[], speaker: 'message' | 'description', evidence: Evidence): Promise<Outcome> {
  const { claimFinding } = await import('./final.ts');
  const settled = await settle(held, evidence);
  const claims = settled.map(({ claim }) => claim);
  const supported = claims.filter(({ status }) => status === 'supported').length;
  const place = speaker === 'message' ? 'closing message' : speaker;
  const alike = groupBy(settled, ({ claim }) => `${claim.kind} ${claim.status}`);
  const findings = [...alike.values()].flatMap(fewest).flatMap(({ claim, failures }) => {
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
    timedOut: settled.some(({ timedOut }) => timedOut),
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
