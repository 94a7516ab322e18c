import type { Answer, Seat } from '../../core/seat.ts';
import { inquire } from '../../services/inquiry/inquiry.ts';
import { linesOf, type PromptDocument, presentDocuments } from '../../services/models/prompt-document.ts';
import type { Brief } from '../brief/index.ts';
import { confirmAsked, type Item, isWork, mergeShares, type Validated, validate } from './items.ts';
import { answerSchema, IN_PARTS, LIST_REQUESTS, requestsSchema, WITNESS } from './prompt.ts';

export interface Heard extends Validated {
  tooFewWords: boolean;
  /** How many items had their citations confirmed, before any were merged. */
  confirmed: number;
}

const AT_ONCE = 3;

async function hear(
  seat: Seat,
  { lookUp }: Brief,
  documents: PromptDocument[],
  requests?: PromptDocument,
): Promise<Answer<Heard>> {
  const instructions = requests ? `${WITNESS}\n\n${IN_PARTS}` : WITNESS;
  const needed = requests ? [requests, ...documents] : documents;
  const { value, failure } = await inquire(seat, {
    instructions,
    needed,
    background: [],
    schema: answerSchema,
    lookUp,
  });
  if (failure) return { failure };
  const { items, tooFewWords } = value.answer;
  const validated = validate([...documents, ...value.shown.filter((one) => !needed.includes(one))], items);
  return { value: { ...validated, tooFewWords: tooFewWords === true, confirmed: validated.items.length } };
}

/** No share can tell that something is absent from the whole. So all answer to one list, drawn from the words alone. */
async function hearInParts(seat: Seat, brief: Brief): Promise<Answer<Heard>> {
  const { parts } = brief;
  const words = brief.common.filter(({ place }) => !isWork(place));
  const listed = await seat.ask({ instructions: LIST_REQUESTS, input: presentDocuments(words) }, requestsSchema);
  if (listed.failure) return listed;
  const requests = listed.value.items.flatMap((item): Pick<Item, 'what' | 'asked'> | [] => {
    const asked = confirmAsked(words, item);
    return asked ? { what: item.what, asked } : [];
  });
  const dropped = Array.from({ length: listed.value.items.length - requests.length }, () => undefined);
  const rows = requests.map(({ what, asked }) => `${what}: ${asked.quote}`.replace(/\s+/g, ' '));
  const list: PromptDocument = { name: 'requests', place: { source: 'output' }, lines: linesOf(rows.join('\n')) };
  const shares: Heard[] = [];
  for (let next = 0; requests.length > 0 && next < parts.length; next += AT_ONCE)
    for (const answer of await Promise.all(
      parts.slice(next, next + AT_ONCE).map((part) => hear(seat, brief, part, list)),
    )) {
      if (answer.failure) return answer;
      shares.push(answer.value);
    }
  const confirmed = shares.reduce((sum, share) => sum + share.confirmed, 0);
  const answered = shares.map(({ items }) => items);
  return {
    value: {
      items: confirmed > 0 ? mergeShares(requests, answered) : [],
      dropped: [...dropped, ...shares.flatMap((share) => share.dropped)],
      tooFewWords: shares.length > 0 && shares.every(({ tooFewWords }) => tooFewWords),
      confirmed,
    },
  };
}

export function askWitness(seat: Seat, brief: Brief): Promise<Answer<Heard>> {
  const [only, second] = brief.parts;
  return only && !second ? hear(seat, brief, only) : hearInParts(seat, brief);
}
