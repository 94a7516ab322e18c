import { groupBy } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import { estimateTokens, isSameFamily, reportOf, type Seat } from '../../core/seat.ts';
import { usageInWords } from '../../core/usage.ts';
import type { AskedItem, Unknown } from '../../core/verdict.ts';
import { count, wholeWords } from '../../core/words.ts';
import { roomToInquire } from '../../services/inquiry/inquiry.ts';
import { assembleBrief } from '../brief/index.ts';
import { withProposals, wordsIn } from '../brief/turns.ts';
import type { Evidence, Outcome } from '../check.ts';
import { askWitness, type Heard } from './ask.ts';
import { withDoubts } from './doubts.ts';
import type { Item } from './items.ts';
import { isBeyond } from './items.ts';
import { IN_PARTS, WITNESS } from './prompt.ts';
import { WITNESS_RULES } from './rules.ts';

/** Of a request, what is kept for the list that the shares of a split change answer to. */
const LIST_SHARE = 0.1;
const LEAST_WORDS = 2;
const SAY_MORE = 'Say what you wanted with --ask TEXT, --transcript FILE or --contract FILE.';
const TOO_FEW_WORDS: Unknown = { reason: "The person's words are too few to judge the work by.", next: SAY_MORE };

const brief = (text: string, most: number): string => wholeWords(text.replace(/\s+/g, ' ').trim(), most);

function findingOf({ status, what, why, asked, evidence }: Item, { change, settings }: Evidence): Finding[] {
  if (status === 'shown' || status === 'overridden' || status === 'conflict') return [];
  const rule = `witness/${status}` as const;
  const place = evidence.find(({ file }) => file !== undefined);
  return [
    WITNESS_RULES.finding({
      rule,
      severity: settings.witnessMode === 'block' ? undefined : 'warn',
      message:
        `${WITNESS_RULES.byId[rule].summary.slice(0, -1)}: ${brief(what, 160).replace(/[.。]$/, '')}. ${brief(why, 400)}`.trim(),
      file: place?.file,
      line: place?.source === 'after' ? place.line : undefined,
      evidence: [asked, ...evidence.slice(0, 3)],
      // Never the model's wording, which differs from run to run.
      subject: [asked.quote, place?.quote ?? change.contentTree],
    }),
  ];
}

/** One wrong line may break a request, a limit and the contract's wording of both. The gravest finding stays. */
function onceEach(findings: readonly Finding[]): Finding[] {
  const placeOf = (finding: Finding): string => {
    const work = finding.evidence.find(({ file }) => file !== undefined);
    const isAtLine =
      work && !WITNESS_RULES.made(finding, 'witness/missing') && !WITNESS_RULES.made(finding, 'witness/needs-person');
    return isAtLine ? JSON.stringify([work.source, work.file, work.line]) : finding.id;
  };
  return [...groupBy(findings, placeOf).values()].flatMap(
    (same) => same.find(({ severity }) => severity === 'block') ?? same.slice(0, 1),
  );
}

function askedItems(items: readonly Item[]): AskedItem[] {
  return items.flatMap(({ status, what, asked, evidence }) =>
    isBeyond(status) || status === 'conflict'
      ? []
      : { what: brief(what, 160), status, evidence: [asked, ...evidence.slice(0, 3)] },
  );
}

function noAnswerIn({ items, dropped, tooFewWords }: Heard, seat: Seat): Unknown[] {
  if (tooFewWords) return [TOO_FEW_WORDS];
  const next = `Try again or choose another seat. \`readback drill --seat ${seat.name}\` shows how good this one is.`;
  if (items.length === 0 && dropped.length > 0)
    return [{ reason: `None of the witness's ${count(dropped.length, 'item')} had citations that hold.`, next }];
  if (items.every(({ status }) => status === 'overridden'))
    return [{ reason: 'The witness listed nothing that is asked for.', next }];
  return items
    .filter(({ status }) => status === 'conflict')
    .map(({ asked, evidence }) => ({
      reason: `The person said "${brief(asked.quote, 200)}", and the contract says "${brief(evidence.find(({ source }) => source === 'contract')?.quote ?? '', 200)}".`,
      next: 'Have the person say which holds, and fix the contract.',
    }));
}

function hasEnoughWords(words: string): boolean {
  const segments = [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(words.slice(0, 200))];
  return segments.filter(({ isWordLike }) => isWordLike).length >= LEAST_WORDS;
}

export async function judgeByWitness(evidence: Evidence, seat: Seat): Promise<Outcome> {
  const room =
    Math.floor(seat.promptTokens * (1 - LIST_SHARE)) - estimateTokens(WITNESS + IN_PARTS) - roomToInquire(seat);
  const input = await assembleBrief(evidence, Math.max(room, 1));
  const { turns, leftOut } = input;
  const unasked = { summary: 'not asked', examined: 0, findings: [] };
  if (turns.length === 0) {
    const next = evidence.liveMessage === undefined ? SAY_MORE : 'Check the work yourself: no transcript holds them.';
    return {
      ...unasked,
      unknown: [{ reason: 'The witness has no request from the person to compare the work with.', next }],
    };
  }
  if (!hasEnoughWords(wordsIn(withProposals(turns)))) return { ...unasked, unknown: [TOO_FEW_WORDS] };
  if (input.unknown.length > 0) return { ...unasked, unknown: input.unknown };

  const { value: heard, failure } = await askWitness(seat, input);
  const report = reportOf(seat, heard?.confirmed ?? 0, heard?.dropped.length ?? 0);
  const details = [
    `${seat.description}: ${usageInWords(report)}`,
    ...(isSameFamily(seat.family, evidence.models?.workerFamily) ? ["it is of the worker's own model family"] : []),
    ...(report.invented > 0 ? [`${count(report.invented, 'item')} dropped for citations that do not hold`] : []),
    ...input.details,
    ...report.exchanges
      .slice(0, 1)
      .map((file) => `what it saw: ${file}${report.exchanges.length > 1 ? ' and others beside it' : ''}`),
  ];
  const asked = { details, leftOut, seats: [report] };
  if (failure) return { ...unasked, ...asked, summary: 'no answer', unknown: [failure] };

  const unknown = noAnswerIn(heard, seat);
  const items = heard.tooFewWords || heard.items.length === 0 ? [] : withDoubts(heard, turns);
  const findings = onceEach(items.flatMap((item) => findingOf(item, evidence)));
  const listed = askedItems(items);
  const standing = listed.filter(({ status }) => status !== 'overridden');
  const shown = standing.filter(({ status }) => status === 'shown').length;
  return {
    ...asked,
    summary: items.length > 0 ? `${shown} of ${count(standing.length, 'request')} shown` : 'no answer',
    examined: standing.length,
    // Which words hold is open, so nothing can be held against the work.
    findings: unknown.length > 0 ? [] : findings,
    items: listed,
    unknown,
  };
}
