import { usageInWords } from '../../core/usage.ts';
import type { Unknown } from '../../core/verdict.ts';
import { count, listOf, shorten } from '../../core/words.ts';
import { placeOf } from '../../presentation/outline.ts';
import { type Paint, plain } from '../../presentation/text/terminal.ts';
import { quoteLines } from '../../presentation/text/verdict.ts';
import type { Ruling, Survey } from './attack.ts';
import type { DevilReport } from './devil.ts';
import type { Premise, Support } from './evidence.ts';

const MOST_QUOTED = 4;
const LONGEST_CLAIM = 80;
const OUTCOME_STYLES = {
  holds: 'green',
  weakened: 'yellow',
  'needs-revision': 'red',
  flipped: 'red',
  unknown: 'magenta',
} as const;
const STATUS_STYLES = { supported: 'green', mixed: 'yellow', contradicted: 'red', unmeasured: 'magenta' } as const;

const oneLine = (text: string): string => plain(text.trim().replace(/\s+/g, ' '));
const outcomeInWords = ({ outcome }: DevilReport): string => outcome.replace('-', ' ');

/** A claim can be right by luck, so this stands beside the outcome wherever that does. */
function caveatOf({ ruling, survey }: DevilReport): string {
  const status = ruling && survey?.assumption.status;
  if (status === 'unmeasured') return ', on an unmeasured assumption';
  return status === 'contradicted' || status === 'mixed' ? ', with evidence against its assumption' : '';
}

export function devilSummary(report: DevilReport): string {
  return `${outcomeInWords(report)}${caveatOf(report)}: ${shorten(oneLine(report.claim), LONGEST_CLAIM)}`;
}

function evidenceLines(evidence: readonly Support[], paint: Paint): string[] {
  return evidence.flatMap(({ citation, shows, fit }) => [
    `    ${paint('dim', `${fit}  ${plain(placeOf(citation) || 'a look-up')}`)}  ${oneLine(shows)}`,
    ...quoteLines({ ...citation, source: 'output' }, paint, MOST_QUOTED).map((line) => `  ${line}`),
  ]);
}

function surveyParagraphs({ assumption, chain, weakness, why }: Survey, paint: Paint): string[][] {
  const premiseLines = ({ says, status, evidence }: Premise, number = ''): string[] => [
    `  ${number}${paint(STATUS_STYLES[status], `[${status}]`)} ${oneLine(says)}`,
    ...evidenceLines(evidence, paint),
  ];
  const steps = chain.flatMap((step, index) => premiseLines(step, `${index + 1}. `));
  return [
    [paint('bold', 'The assumption that carries it'), ...premiseLines(assumption)],
    steps.length > 0 ? [paint('bold', 'Its chain of causes'), ...steps] : [],
    [paint('bold', `Weakest in its ${weakness}`), `  ${oneLine(why)}`],
  ];
}

function rulingParagraphs(ruling: Ruling, { outcome }: DevilReport, paint: Paint): string[][] {
  const { finding, evidence, survives, cheapestCheck } = ruling;
  return [
    [paint('bold', 'Finding'), `  ${oneLine(finding)}`, ...evidenceLines(evidence, paint)],
    outcome === 'holds' ? [] : [paint('bold', 'What survives'), `  ${oneLine(survives ?? 'Nothing.')}`],
    [paint('bold', 'The cheapest check'), `  ${oneLine(cheapestCheck)}`],
  ];
}

function unknownLines({ reason, output, next }: Unknown, paint: Paint): string[] {
  const quoted = output ? quoteLines({ source: 'output', quote: output }, paint, Infinity) : [];
  return [`  ${plain(reason)}`, ...quoted, `  Next: ${plain(next)}`];
}

function examinedLines({ evidenceFiles, lookedUp, unseenNames, seat, seatDescription }: DevilReport): string[] {
  const dropped = seat.invented > 0 ? `, ${count(seat.invented, 'invented one')} dropped` : '';
  const rows: [label: string, text: string][] = [
    ['evidence', listOf(evidenceFiles, Infinity) || 'none given; add files with --evidence'],
    ['looked up', listOf(lookedUp, Infinity)],
    ['citations', `${seat.confirmed} confirmed${dropped}`],
    [
      'unseen',
      unseenNames.length > 0 ? `${listOf(unseenNames, Infinity)}: named by the seat, but never shown to it` : '',
    ],
    ['seat', `${seat.seat} (${seatDescription}): ${usageInWords(seat)}`],
  ];
  return rows.flatMap(([label, text]) => (text ? `  ${label.padEnd(11)}${plain(text)}` : []));
}

export function formatDevil(report: DevilReport, paint: Paint): string {
  const { outcome, claim, survey, ruling, unknown } = report;
  const heading = paint(OUTCOME_STYLES[outcome], paint('bold', outcomeInWords(report).toUpperCase()));
  const paragraphs = [
    [`${heading}${caveatOf(report)}`, `  > ${oneLine(claim)}`],
    unknown ? unknownLines(unknown, paint) : [],
    ...(survey ? surveyParagraphs(survey, paint) : []),
    ...(ruling ? rulingParagraphs(ruling, report, paint) : []),
    [paint('bold', 'Examined'), ...examinedLines(report)],
  ];
  return `${paragraphs.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}
