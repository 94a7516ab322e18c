import type { Citation } from '../../core/citation.ts';
import { confirmCitation, confirmItem, type PromptDocument } from '../../services/models/prompt-document.ts';
import { ASKS_FOR_CHANGELOG, isChangelog } from '../brief/withheld.ts';
import type { ClaimedItem, Status } from './prompt.ts';

/** What a witness said, with every quote read again by code. */
export interface Item {
  number?: number;
  what: string;
  why: string;
  status: Status;
  asked: Citation;
  evidence: Citation[];
}

export interface Validated {
  items: Item[];
  /** For each item that was dropped, the person's words that it was about, if those at least were real. */
  dropped: (Citation | undefined)[];
}

export const isWork = ({ source }: Pick<Citation, 'source'>): boolean =>
  !['turn', 'proposal', 'contract'].includes(source);

export const isBeyond = (status: Status): status is 'extra' | 'small-extra' | 'beyond-limit' =>
  status === 'extra' || status === 'small-extra' || status === 'beyond-limit';

function isChanged({ source, file, line = 0, quote }: Citation, documents: readonly PromptDocument[]): boolean {
  if (source === 'output') return quote !== '';
  const end = line + quote.split('\n').length;
  const lines = documents.flatMap((document) => (document.place.file === file ? document.lines : []));
  return source === 'before' || lines.some(({ mark, number }) => mark === '+' && number >= line && number < end);
}

/** A real quote of the wrong thing is no better than none. */
function isGrounded({ status, what, asked, evidence }: Item, documents: readonly PromptDocument[]): boolean {
  if (status === 'missing' || status === 'needs-person') return true;
  if (status === 'conflict') return evidence.some(({ source }) => source === 'contract');
  if (status === 'overridden')
    return evidence.some(({ source, turn = 0 }) => source === 'contract' || (turn >= (asked.turn ?? 0) && turn > 0));
  const work = evidence.filter(isWork);
  if (isBeyond(status)) return work.some((cited) => isChanged(cited, documents));
  // A changelog shows that a line was written in it, and nothing else.
  const isAboutLog =
    status !== 'shown' ||
    [what, asked.quote].some((text) => ASKS_FOR_CHANGELOG.test(text) || /CHANGES|NEWS|HISTORY/.test(text));
  return work.some(({ file = '' }) => isAboutLog || !isChangelog(file));
}

/** The person has agreed to a contract or a proposal, so its words count as theirs. */
export function confirmAsked(
  documents: readonly PromptDocument[],
  { asked }: Pick<ClaimedItem, 'asked'>,
): Citation | undefined {
  const citation = confirmCitation(documents, asked);
  return citation && !isWork(citation) ? citation : undefined;
}

export function validate(documents: readonly PromptDocument[], claimed: readonly ClaimedItem[]): Validated {
  const validated: Validated = { items: [], dropped: [] };
  for (const given of claimed) {
    const { what, why, status } = given;
    const asked = confirmAsked(documents, given);
    const evidence = confirmItem(documents, given.evidence, `${what}\n${why}`);
    const item = asked && evidence && { number: given.number ?? undefined, what, why, status, asked, evidence };
    if (item && isGrounded(item, documents)) validated.items.push(item);
    else validated.dropped.push(asked);
  }
  return validated;
}

/** Of the answers to one request, the first of these wins: a cited fault outranks a share that did its part. */
const PRECEDENCE: readonly Status[] = ['conflict', 'overridden', 'different', 'partial', 'shown', 'needs-person'];

/** A request is missing only if every share says so. */
export function mergeShares(requests: readonly Pick<Item, 'what' | 'asked'>[], shares: readonly Item[][]): Item[] {
  const isAnswer = ({ number, status }: Item): boolean =>
    number !== undefined && requests[number - 1] !== undefined && !isBeyond(status);
  const merged = requests.map((request, index): Item => {
    const answers = shares.map((items) => items.filter((item) => isAnswer(item) && item.number === index + 1));
    const best = PRECEDENCE.flatMap((status) => answers.flat().find((item) => item.status === status) ?? [])[0];
    const missing = answers.every((items) => items.length > 0) ? answers[0]?.[0] : undefined;
    const why = 'The witness did not answer for it in every part of the change.';
    return { ...(best ?? missing ?? { status: 'needs-person', why, evidence: [] }), ...request };
  });
  return [...merged, ...shares.flat().filter((item) => !isAnswer(item) && item.status !== 'missing')];
}
