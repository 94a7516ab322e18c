import type { Citation } from '../../../core/citation.ts';
import type { AskedItem } from '../../../core/verdict.ts';
import { ago, count, listOf, shortId } from '../../../core/words.ts';
import { headlineOf, outline, placeOf } from '../../../presentation/outline.ts';
import { type Paint, plain, STYLE_OF } from '../../../presentation/text/terminal.ts';
import { findingLines } from '../../../presentation/text/verdict.ts';
import type { Entry } from '../../../services/journal/journal.ts';
import { shareOf } from '../seat-text.ts';
import { decidedBy, type Mark, type Sampled, witnessOf } from './sample.ts';

const nameOf = ({ check, seat }: Mark['decidedBy'][number]): string => (seat ? `${check} (${seat})` : check);

function itemLines({ what, status, evidence }: AskedItem, paint: Paint): string[] {
  const sourceOf = (cited: Citation): string => (cited.turn ? `turn ${cited.turn}` : placeOf(cited) || cited.source);
  return [
    `${paint('bold', status)}  ${plain(what)}`,
    ...evidence.map((cited) => `  ${paint('dim', plain(sourceOf(cited)))}  ${plain(cited.quote.trim())}`),
  ];
}

/** What a person needs in order to say whether a verdict was right. */
export function formatSampled({ id, time, body: report }: Entry<'verdict'>, paint: Paint): string {
  const { verdict, base, tree } = report;
  const { findings, alreadyFailing } = outline(report);
  const paragraphs = [
    [
      paint('dim', `Verdict ${id}, ${ago(time)}`),
      `${paint(STYLE_OF[verdict], paint('bold', verdict.toUpperCase()))}  ${headlineOf(report)}`,
    ],
    witnessOf(report)?.items?.flatMap((item) => itemLines(item, paint)) ?? [],
    ...[...findings, ...alreadyFailing].map((found) =>
      findingLines({ ...found, next: undefined, approval: undefined }, paint),
    ),
    [
      `The change: git ${base ? `diff ${shortId(base)}` : 'ls-tree -r'} ${shortId(tree)}`,
      plain(`Your mark counts for ${listOf(decidedBy(report).map(nameOf), Infinity)}.`),
    ],
  ];
  return paragraphs.map((lines) => (lines.length > 0 ? `\n${lines.join('\n')}\n` : '')).join('');
}

export function formatAgreement({ marked, unmarked, agreement, hasPerson }: Sampled, paint: Paint): string {
  const width = Math.max(...agreement.map((row) => nameOf(row).length));
  const rows = agreement.map(
    (row) => `  ${plain(nameOf(row).padEnd(width))}  ${shareOf(row.right, row.right + row.wrong)} right`,
  );
  const how = hasPerson ? '' : ' A person can mark them with `readback sample` at a terminal of their own.';
  return `${[
    ...marked.map(({ entry, mark }) => `Verdict ${entry} is marked ${mark}.`),
    ...(rows.length > 0 ? [paint('bold', 'Agreement so far'), ...rows] : ['No verdict has been marked yet.']),
    unmarked > 0
      ? `${count(unmarked, 'verdict has', 'verdicts have')} no mark.${how}`
      : 'No verdict waits for a mark. `readback verify` makes more.',
  ].join('\n')}\n`;
}
