import * as z from 'zod/mini';
import { type Answer, estimateTokens, type Seat } from '../../core/seat.ts';
import {
  DOCUMENT_RULES,
  type PromptDocument,
  presentDocument,
  presentDocuments,
} from '../../services/models/prompt-document.ts';
import type { LookUp } from './dossier.ts';

export interface Inquiry<Value> {
  instructions: string;
  /** Always shown. If they do not fit, the seat fails with that cause. */
  needed: readonly PromptDocument[];
  /** Shown as far as there is room, the most needed first. */
  background: readonly PromptDocument[];
  schema: z.ZodMiniType<Value>;
  lookUp?: (request: LookUp) => Promise<PromptDocument>;
}

export interface Inquired<Value> {
  answer: Value;
  /** What the answer may cite. */
  shown: PromptDocument[];
  lookedUp: PromptDocument[];
}

const LOOK_UP_ROUNDS = 2;
const LOOK_UPS_AT_ONCE = 4;
const ROOM_FOR_NOTICE = 100;

const MAY_LOOK_UP = `If you must read more of the project first, leave "answer" null and list up to ${LOOK_UPS_AT_ONCE} "lookUps": a "path" (a file, from "line" on, or a folder) or a "search" for a text. Otherwise leave "lookUps" empty.`;
const MUST_ANSWER = 'Nothing more can be looked up. Leave "lookUps" empty, and give your "answer" now.';

const lookUpSchema = z.object({
  path: z.nullish(z.string()),
  line: z.nullish(z.number()),
  search: z.nullish(z.string()),
});

/** What does not fit is named, so that a model does not take its absence for a fact. */
function fitted(room: number, needed: readonly PromptDocument[], wanted: readonly PromptDocument[]): PromptDocument[] {
  let left = room - ROOM_FOR_NOTICE - estimateTokens(presentDocuments(needed));
  const kept = wanted.filter((document) => {
    const size = estimateTokens(presentDocument(document)) + 1;
    if (size > left) return false;
    left -= size;
    return true;
  });
  const note = `${wanted.length - kept.length} more exhibits did not fit`;
  const notice: PromptDocument[] =
    kept.length < wanted.length ? [{ name: 'left out', note, place: { source: 'output' }, lines: [] }] : [];
  return [...kept, ...notice, ...needed];
}

/** Asks a seat about exhibits, and lets it read a little more before it answers. */
export async function inquire<Value>(
  seat: Seat,
  { instructions: task, needed, background, schema, lookUp }: Inquiry<Value>,
): Promise<Answer<Inquired<Value>>> {
  const envelope = z.object({ lookUps: z.nullish(z.array(lookUpSchema)), answer: z.nullish(schema) });
  const lookedUp: PromptDocument[] = [];
  for (let round = 0; ; round++) {
    const read = round < LOOK_UP_ROUNDS ? lookUp : undefined;
    const instructions = [task, read ? MAY_LOOK_UP : MUST_ANSWER, DOCUMENT_RULES].join('\n\n');
    const shown = fitted(seat.promptTokens - estimateTokens(instructions), needed, [...lookedUp, ...background]);
    const { value, failure } = await seat.ask({ instructions, input: presentDocuments(shown) }, envelope);
    if (failure) return { failure };
    if (value.answer != null) return { value: { answer: value.answer, shown, lookedUp } };
    if (!read || !value.lookUps?.length)
      return { failure: { reason: `The seat ${seat.name} gave no answer.`, next: 'Try again, or use another seat.' } };
    for (const request of value.lookUps.slice(0, LOOK_UPS_AT_ONCE)) lookedUp.push(await read(request));
  }
}
