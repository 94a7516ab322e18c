import type { Claim, HeldClaim } from '../../core/claim.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { inCode, shorten } from '../../core/words.ts';
import type { Masker } from '../../platform/secrets/masker.ts';
import type { Holding } from './holding.ts';

const LONGEST_QUOTE = 240;

/** The form in which a claim may be printed or stored. */
export async function masked(held: Claim & Holding & { line?: number }, masker: Masker): Promise<HeldClaim> {
  const { kind, breadth, detail, line, status, hasRun, basis, isDisclosed } = held;
  const evidence = [];
  for (const citation of held.evidence)
    evidence.push({
      ...citation,
      command: await masker.mask(citation.command ?? ''),
      quote: await masker.mask(citation.quote),
    });
  const quote = shorten(await masker.mask(held.quote), LONGEST_QUOTE);
  const reason = (await masker.mask(held.reason)).replace(/^`([^`]+)`/, (_, command: string) => inCode(command));
  return {
    kind,
    quote,
    breadth,
    detail,
    line,
    status,
    reason,
    evidence,
    hasRun,
    isDisclosed,
    redRun: held.run?.verdict === 'failed' && status !== 'stale' ? await masker.mask(held.run.key) : undefined,
    basis: basis && fingerprint(basis).slice(0, 16),
  };
}
