import { estimateTokens, reportOf, type Seat } from '../../core/seat.ts';
import type { SeatReport } from '../../core/usage.ts';
import type { Unknown } from '../../core/verdict.ts';
import type { Inquiry } from '../../services/inquiry/inquiry.ts';
import { inquire } from '../../services/inquiry/inquiry.ts';
import { type PromptDocument, presentDocuments } from '../../services/models/prompt-document.ts';
import { underAttack } from './documents.ts';
import { EvidenceValidator, type Premise, premiseOf, type Support } from './evidence.ts';
import { type Outcome, rulingOn, rulingSchema, SURVEY, surveySchema, type Weakness } from './prompt.ts';

/** For the instructions and the survey, so that the first call is not paid for when the second cannot be made. */
const RESERVED_TOKENS = 2000;

export interface Survey {
  /** The one that carries the claim. */
  assumption: Premise;
  chain: Premise[];
  weakness: Weakness;
  why: string;
}

export interface Ruling {
  finding: string;
  evidence: Support[];
  /** Null if the claim holds as it is, or if nothing is left of it. */
  survives: string | null;
  cheapestCheck: string;
}

export interface Attack {
  outcome: Outcome | 'unknown';
  /** Absent if the first call failed. */
  survey?: Survey;
  /** Absent if the outcome is unknown, and `unknown` then says why. */
  ruling?: Ruling;
  unknown?: Unknown;
  /** Paths, hashes and ids in the argument that the seat was never shown. */
  unseenNames: string[];
  seat: SeatReport;
}

export interface AttackSetting extends Pick<Inquiry<unknown>, 'background' | 'lookUp'> {
  claim: string;
  evidence: readonly PromptDocument[];
  onProgress?: (message: string) => void;
}

/** Only what code confirmed goes on to the second call. */
function surveyInWords({ assumption, chain, weakness, why }: Survey): string {
  const linesFor = (label: string, { says, status, evidence }: Premise): string[] => [
    `${label} (${status}): ${says}`,
    ...evidence.map(({ fit, shows }) => `  ${fit}: ${shows}`),
  ];
  return [
    ...linesFor('Assumption', assumption),
    ...chain.flatMap((step, index) => linesFor(`Step ${index + 1}`, step)),
    `Weakest in its ${weakness}: ${why}`,
  ].join('\n');
}

function lackOfRoom({ name, promptTokens }: Seat, needed: readonly PromptDocument[]): Unknown | undefined {
  const tokens = estimateTokens(presentDocuments(needed)) + RESERVED_TOKENS;
  if (tokens <= promptTokens) return undefined;
  return {
    reason: `The seat ${name} has room for ${promptTokens} tokens, and the claim with its evidence needs about ${tokens}.`,
    next: 'Give less evidence, or raise `context` for the seat if its model has more room.',
  };
}

export async function attackClaim(seat: Seat, setting: AttackSetting): Promise<Attack> {
  const { claim, evidence, background, lookUp, onProgress } = setting;
  const sieves: EvidenceValidator[] = [];
  const unseen: string[] = [];
  const ending = (result: Omit<Attack, 'seat' | 'unseenNames'>): Attack => {
    const total = (kind: 'confirmed' | 'invented'): number =>
      sieves.reduce((sum, validator) => sum + validator[kind], 0);
    const report = reportOf(seat, total('confirmed'), total('invented'));
    return { ...result, unseenNames: [...new Set(unseen)], seat: report };
  };
  const needed = [...evidence, underAttack('claim', claim)];
  const tooLong = lackOfRoom(seat, needed);
  if (tooLong) return ending({ outcome: 'unknown', unknown: tooLong });

  onProgress?.(`Asking ${seat.name} what carries the claim`);
  const first = await inquire(seat, { instructions: SURVEY, needed, background, schema: surveySchema, lookUp });
  if (first.failure) return ending({ outcome: 'unknown', unknown: first.failure });
  const { assumption, chain, weakness, why } = first.value.answer;
  const early = new EvidenceValidator(first.value.shown, claim);
  sieves.push(early);
  const survey: Survey = {
    assumption: premiseOf(assumption.says, early.evidence(assumption.evidence)),
    chain: chain.map((step) => premiseOf(step.says, early.evidence(step.evidence))),
    weakness,
    why,
  };
  unseen.push(...early.unseenNames([assumption.says, ...chain.map(({ says }) => says), why]));

  onProgress?.(`Asking ${seat.name} to go deep on the ${weakness}`);
  const second = await inquire(seat, {
    instructions: rulingOn(weakness),
    needed: [...needed, underAttack('survey', surveyInWords(survey))],
    background: [...first.value.lookedUp, ...background],
    schema: rulingSchema,
    lookUp,
  });
  if (second.failure) return ending({ outcome: 'unknown', survey, unknown: second.failure });
  const { finding, evidence: cited, moreOnAssumption, outcome, survives, cheapestCheck } = second.value.answer;
  const late = new EvidenceValidator(second.value.shown, claim);
  sieves.push(late);
  const more = late.evidence(moreOnAssumption ?? []);
  survey.assumption = premiseOf(assumption.says, [...survey.assumption.evidence, ...more]);
  const ruling: Ruling = {
    finding,
    evidence: late.evidence(cited),
    survives: (outcome !== 'holds' && survives?.trim()) || null,
    cheapestCheck,
  };
  if (late.invented > 0 && late.confirmed === 0) {
    const reason = `The seat ${seat.name} rested its conclusion on invented evidence alone.`;
    return ending({ outcome: 'unknown', survey, unknown: { reason, next: 'Try again, or use another seat.' } });
  }
  // The cheapest check may well name a file that is yet to be written.
  unseen.push(...late.unseenNames([finding, ruling.survives ?? '']));
  return ending({ outcome, survey, ruling });
}
