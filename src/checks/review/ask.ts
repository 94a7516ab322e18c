import type { Citation } from '../../core/citation.ts';
import { reportOf, type Seat } from '../../core/seat.ts';
import type { SeatReport } from '../../core/usage.ts';
import type { Unknown } from '../../core/verdict.ts';
import { count } from '../../core/words.ts';
import type { Inquiry } from '../../services/inquiry/inquiry.ts';
import { inquire } from '../../services/inquiry/inquiry.ts';
import { confirmItem, type PromptDocument } from '../../services/models/prompt-document.ts';
import { type ClaimedFault, type Review, reviewSchema } from './prompt.ts';

/** A line of a changed file. */
export type ChangedLine = Citation & { source: 'before' | 'after'; file: string; line: number };

/** One reviewer's report of one fault, with its citations confirmed. */
export interface Observation extends Omit<ClaimedFault, 'citations'> {
  reviewer: string;
  place: ChangedLine;
  citations: Citation[];
}

export interface Reviewed {
  observations: Observation[];
  /** The changed files that it cited. None means that its review does not count. */
  files: string[];
  report: SeatReport;
  details: string[];
  unknown: Unknown[];
}

function readReview(
  reviewer: string,
  review: Review,
  documents: readonly PromptDocument[],
  changed: ReadonlySet<string>,
) {
  const isPlace = (citation: Citation): citation is ChangedLine =>
    ['before', 'after'].includes(citation.source) && citation.line !== undefined && changed.has(citation.file ?? '');
  const examined = review.examined.map((claimed) => confirmItem(documents, [claimed], ''));
  const faults = review.faults.map((fault) => {
    // The path of its own test is the one name that a reviewer may make up.
    const prose = fault.test?.path ? fault.problem.replaceAll(fault.test.path, '') : fault.problem;
    return {
      fault,
      citations: fault.citations.length > 0 ? confirmItem(documents, fault.citations, prose) : undefined,
    };
  });
  const observations = faults.flatMap(({ fault, citations = [] }): Observation | [] => {
    const place = citations.find(isPlace);
    return place ? { ...fault, reviewer, place, citations } : [];
  });
  const items = [...examined, ...faults.map(({ citations }) => citations)];
  const confirmed = items.filter((citations) => citations !== undefined);
  return {
    observations,
    files: confirmed.flat().flatMap((citation) => (isPlace(citation) ? citation.file : [])),
    confirmed: confirmed.length,
    invented: items.length - confirmed.length,
    beside: faults.filter(({ citations }) => citations).length - observations.length,
  };
}

/** Has one seat review each part of the change. It is given nothing that another seat said. */
export async function askReviewer(
  seat: Seat,
  { instructions, lookUp }: Pick<Inquiry<Review>, 'instructions' | 'lookUp'>,
  parts: readonly PromptDocument[][],
  changed: ReadonlySet<string>,
  subject = 'the change',
): Promise<Reviewed> {
  const read: ReturnType<typeof readReview>[] = [];
  const unknown: Unknown[] = [];
  for (const [index, documents] of parts.entries()) {
    const what = parts.length > 1 ? `part ${index + 1} of ${parts.length}` : subject;
    const { value, failure } = await inquire(seat, {
      instructions,
      needed: documents,
      background: [],
      schema: reviewSchema,
      lookUp,
    });
    if (failure) {
      const rest = index + 1 < parts.length ? ' or any after it' : '';
      unknown.push({ ...failure, reason: `Reviewer ${seat.name} did not review ${what}${rest}. ${failure.reason}` });
      break;
    }
    const answer = readReview(seat.name, value.answer, value.shown.toReversed(), changed);
    read.push(answer);
    if (answer.files.length === 0)
      unknown.push({
        reason: `Reviewer ${seat.name} cited no real line of ${what}, so nothing shows that it was read.`,
        next: 'Run it again, or give the role to a more capable seat.',
      });
  }
  const total = (key: 'confirmed' | 'invented' | 'beside'): number => read.reduce((sum, part) => sum + part[key], 0);
  const dropped = (amount: number, why: string): string[] =>
    amount > 0 ? [`dropped ${count(amount, 'item')} from ${seat.name} ${why}`] : [];
  return {
    observations: read.flatMap(({ observations }) => observations),
    files: read.flatMap(({ files }) => files),
    report: reportOf(seat, total('confirmed'), total('invented')),
    details: [
      ...(seat.passedOver ? [`${seat.passedOver}, so ${seat.name} was asked`] : []),
      ...dropped(total('invented'), 'for an invented or missing citation'),
      ...dropped(total('beside'), 'for citing no changed file'),
    ],
    unknown,
  };
}
