import type { Proof } from '../../../checks/contract/proof.ts';
import { shellQuote } from '../../../core/shell-quote.ts';
import { usageInWords } from '../../../core/usage.ts';
import { shorten } from '../../../core/words.ts';
import { prose } from '../../../presentation/text/prose.ts';
import { type Paint, plain } from '../../../presentation/text/terminal.ts';
import type { Concluded } from '../conclude.ts';
import type { Grilled } from '../grill.ts';
import type { GrillResult, Settled } from '../protocol/result.ts';
import type { Listed } from '../store.ts';
import { objectionLines, planLines } from './steps.ts';

export const DECISION_WORDS: Record<GrillResult['decision'], string> = {
  stands: 'The plan stands',
  'best-available': 'Best available',
  'not-grilled': 'Not grilled',
  killed: 'Killed',
};

const STYLES = { stands: 'green', 'best-available': 'yellow', 'not-grilled': 'yellow', killed: 'red' } as const;

export const ANSWER_HINT =
  'Give a number (Enter is 1), or a concern in your own words. End with ? to ask a question. "kill" ends the idea.';

function proofLine({ id, result, says }: Proof, words: string | undefined): string {
  return `${id}${words ? ` ("${words}")` : ''} ${says}${result === 'cannot-run' ? '. It is left to your eye' : ''}`;
}

export const criteriaLines = ({ criteria = [], proofs, trial }: GrillResult): string[] => [
  ...proofs.map((proof) => proofLine(proof, criteria.find(({ id }) => id === proof.id)?.says)),
  ...criteria.filter(({ id }) => !proofs.some((proof) => proof.id === id)).map(({ id, says }) => `${id} ("${says}")`),
  ...(trial && (proofs.length > 0 || trial.result !== 'untried') ? [trial.says] : []),
];

export const costLines = ({ cost }: GrillResult): string[] =>
  cost.map((spent) => `${spent.role} ${spent.seat}: ${usageInWords(spent)}`);

export function formatResult(result: GrillResult, paint: Paint): string {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ['', paint('bold', title), ...lines] : [];
  const items = (texts: string[]): string[] => texts.flatMap((text) => prose(`- ${text}`, 2, 4));
  const objections = (list: Settled[]): string[] =>
    list.flatMap((one) => [
      ...objectionLines({ ...one, citations: [] }, paint),
      ...(one.answer ? prose(`Answer: ${one.answer}`, 4) : []),
    ]);
  const { decision, plan } = result;
  const lines = [
    `${paint(STYLES[decision], paint('bold', DECISION_WORDS[decision].toUpperCase()))}  ${result.whyItEnded}`,
    ...section('Reasons', items(result.reasons)),
    ...section('The plan', plan && decision !== 'killed' ? planLines(plan) : []),
    ...section('Rejected alternatives', items(result.rejectedAlternatives)),
    ...section('Accepted risks', objections(result.acceptedRisks)),
    ...section('Surviving objections', objections(result.survivingObjections)),
    ...section('Criteria', items(criteriaLines(result))),
    ...section(
      'Cost',
      costLines(result).flatMap((line) => prose(line, 2)),
    ),
  ];
  return `${lines.join('\n')}\n`;
}

function closingLines({ id, files, contract, lessons, learned }: Concluded): string[] {
  const unlearned = lessons.length > 0 && !learned;
  return [
    `Result    ${files.markdown}`,
    ...(contract ? [`Contract  ${contract.file}`] : []),
    ...(learned ? [`Lessons   ${learned.ids.join(', ')} in ${learned.file}`] : []),
    ...(unlearned ? [`Lessons   not added; \`readback grill --resume ${id}\` in a terminal offers them`] : []),
    ...(contract?.isSigned
      ? [
          '',
          `It is signed. \`readback run ${shellQuote(contract.file)}\` has it built, and \`readback verify --contract\` holds work against it.`,
        ]
      : []),
    ...(contract && !contract.isSigned
      ? ['', `It is not signed. A person signs with \`readback approve ${contract.code}\` in a terminal.`]
      : []),
  ];
}

/** The last words of a call. */
export function formatGrilled(grilled: Grilled, isTerminal: boolean): string {
  const resume = `readback grill --resume ${grilled.id}`;
  const lines = (): string[] => {
    if (grilled.status === 'ended') return closingLines(grilled);
    if (grilled.status === 'unknown') {
      const { reason, output, next } = grilled.unknown;
      return [
        reason,
        ...(output?.split('\n').map((line) => `  | ${line}`) ?? []),
        next,
        `Every finished step is saved. Go on with \`${resume}\`.`,
      ];
    }
    if (isTerminal) return [`Saved. Go on with \`${resume}\`.`];
    return [
      `Question for the person: ${grilled.question}`,
      ...grilled.choices.map((choice) => `  ${choice}`),
      `Pass on their choice or their own words with \`${resume} --answer TEXT\`. They may ask a question instead, or say "kill".`,
    ];
  };
  return `\n${lines().map(plain).join('\n')}\n`;
}

export function formatGrillings(grillings: Listed[]): string {
  if (grillings.length === 0) return 'Nothing has been grilled here. Begin with `readback grill IDEA`.\n';
  const width = Math.max(...grillings.map(({ id }) => id.length));
  const row = ({ id, decision, idea }: Listed): string =>
    `${id.padEnd(width)}  ${(decision ?? 'unfinished').padEnd(14)}  ${shorten(idea.replace(/\s+/g, ' '), 60)}`;
  return `${grillings.map(row).map(plain).join('\n')}\n`;
}
