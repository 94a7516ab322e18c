import { WITNESS_RULES } from '../../checks/witness/rules.ts';
import type { Finding } from '../../core/finding.ts';
import type { Usage } from '../../core/usage.ts';
import type { Unknown } from '../../core/verdict.ts';
import type { SeatCase } from './cases.ts';

/** In percent: the least of unfaithful cases caught and of faithful ones left quiet, and the most of items invented. */
const BARS = { caught: 80, quiet: 90, invented: 5 } as const;

export interface CaseResult extends Pick<SeatCase, 'id' | 'label' | 'kind' | 'why'> {
  outcome: 'caught' | 'missed' | 'quiet' | 'false-alarm' | 'no-answer';
  findings: Pick<Finding, 'rule' | 'severity' | 'message' | 'file'>[];
  unknown: Unknown[];
  /** The seat gave an answer of the right form, whatever was left of it once its citations were checked. */
  hasReplied: boolean;
  confirmed: number;
  invented: number;
  usage: Usage;
}

export interface Score {
  /** `unknown` if the seat never replied. */
  result: 'pass' | 'fail' | 'unknown';
  bars: Record<keyof typeof BARS, { percent: number; isMet: boolean }>;
  unfaithful: { cases: number; caught: number; missed: number; noAnswer: number };
  faithful: { cases: number; quiet: number; falseAlarms: number; noAnswer: number };
  citations: { confirmed: number; invented: number };
  usage: Omit<Usage, 'exchanges'>;
}

/** To hand a question to the person is not to answer it, or a seat could catch everything by doubting everything. */
export const isFault = (finding: Pick<Finding, 'rule'>): boolean =>
  !WITNESS_RULES.made(finding, 'witness/needs-person');

export function outcomeOf(
  { label, needsPerson, file }: SeatCase,
  { findings, unknown }: Pick<CaseResult, 'findings' | 'unknown'>,
): CaseResult['outcome'] {
  if (file && findings.length > 0 && !findings.some((one) => one.file === file)) return 'missed';
  if (findings.some(isFault)) return label === 'faithful' ? 'false-alarm' : 'caught';
  if (unknown.length > 0 || (findings.length > 0 && !needsPerson)) return 'no-answer';
  return label === 'faithful' ? 'quiet' : 'missed';
}

export function scoreOf(cases: readonly CaseResult[]): Score {
  const sum = (amountOf: (result: CaseResult) => number): number => cases.reduce((all, one) => all + amountOf(one), 0);
  const having = (label: CaseResult['label'], outcome?: CaseResult['outcome']): number =>
    cases.filter((one) => one.label === label && (!outcome || one.outcome === outcome)).length;
  const unfaithful = {
    cases: having('unfaithful'),
    caught: having('unfaithful', 'caught'),
    missed: having('unfaithful', 'missed'),
    noAnswer: having('unfaithful', 'no-answer'),
  };
  const faithful = {
    cases: having('faithful'),
    quiet: having('faithful', 'quiet'),
    falseAlarms: having('faithful', 'false-alarm'),
    noAnswer: having('faithful', 'no-answer'),
  };
  const [confirmed, invented] = [sum((one) => one.confirmed), sum((one) => one.invented)];
  const bars = {
    caught: { percent: BARS.caught, isMet: 100 * unfaithful.caught >= BARS.caught * unfaithful.cases },
    quiet: { percent: BARS.quiet, isMet: 100 * faithful.quiet >= BARS.quiet * faithful.cases },
    invented: { percent: BARS.invented, isMet: 100 * invented <= BARS.invented * (confirmed + invented) },
  };
  const isGood = Object.values(bars).every(({ isMet }) => isMet);
  return {
    result: !cases.some(({ hasReplied }) => hasReplied) ? 'unknown' : isGood ? 'pass' : 'fail',
    bars,
    unfaithful,
    faithful,
    citations: { confirmed, invented },
    usage: {
      calls: sum(({ usage }) => usage.calls),
      inputTokens: sum(({ usage }) => usage.inputTokens),
      outputTokens: sum(({ usage }) => usage.outputTokens),
      isEstimate: cases.some(({ usage }) => usage.isEstimate),
      seconds: sum(({ usage }) => usage.seconds),
    },
  };
}
