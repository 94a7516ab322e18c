import * as z from 'zod/mini';
import { type Answer, estimateTokens, type Seat } from '../../core/seat.ts';
import { DOCUMENT_RULES, type PromptDocument, presentDocuments } from '../../services/models/prompt-document.ts';
import { tokensOf } from './documents.ts';
import type { LookUp } from './look-up.ts';

export interface Inquiry<Value> {
  instructions: string;
  /** Always shown. If they do not fit, the seat fails with that cause. */
  needed: readonly PromptDocument[];
  /** Shown as far as there is room, the most needed first. */
  background: readonly PromptDocument[];
  schema: z.ZodMiniType<Value>;
  lookUp?: (request: LookUp) => Promise<PromptDocument[]>;
  /** `lookUp` takes a command too. */
  mayRun?: boolean;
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

const MAY_LOOK_UP = `If you must read more of the project first, leave "answer" null and list up to ${LOOK_UPS_AT_ONCE} "lookUps": a "path" (a file, from "line" on, or a folder) or a "search" for a text. Ask for all that you need at once, and for nothing that would not change your answer. Otherwise leave "lookUps" empty.`;
const MAY_RUN = `A look-up may also "run" a short sh command at the top of a copy of the project, with no network, and you can cite what it prints. Measure what a command can settle, such as speed or how the code behaves today, rather than assert it.`;
const MUST_ANSWER = 'Nothing more can be looked up. Leave "lookUps" empty, and give your "answer" now.';

const reading = z.object({
  path: z.nullish(z.string()),
  line: z.nullish(z.number()),
  search: z.nullish(z.string()),
});

/** A model often gives the fields of the answer without the object around them. */
function enveloped(given: unknown, schema: z.ZodMiniType): unknown {
  const { lookUps, ...rest } = given as Record<string, unknown>;
  const isBare = !('answer' in rest) || (schema.safeParse(rest).success && !schema.safeParse(rest.answer).success);
  if (!isBare || Object.keys(rest).length === 0) return given;
  return Array.isArray(lookUps) && lookUps.length > 0 ? { lookUps } : { answer: rest };
}

function envelopeOf<Value>(
  schema: z.ZodMiniType<Value>,
  mayRun: boolean,
): z.ZodMiniType<{ lookUps?: LookUp[] | null; answer?: Value | null }> {
  const lookUp = mayRun ? z.extend(reading, { run: z.nullish(z.string()) }) : reading;
  const envelope = z
    .object({ lookUps: z.nullish(z.array(lookUp)), answer: z.nullish(schema) })
    .check(z.refine(({ lookUps, answer }) => answer != null || Boolean(lookUps?.length), { path: ['answer'] }));
  return z.pipe(
    z.transform((given) => enveloped(given, schema)),
    envelope,
  );
}

/** What does not fit is named, so that a model does not take its absence for a fact. */
function fitted(room: number, needed: readonly PromptDocument[], wanted: readonly PromptDocument[]): PromptDocument[] {
  let left = room - ROOM_FOR_NOTICE - estimateTokens(presentDocuments(needed));
  const kept = wanted.filter((document) => {
    const size = tokensOf(document);
    if (size > left) return false;
    left -= size;
    return true;
  });
  const note = `${wanted.length - kept.length} more exhibits did not fit`;
  const notice: PromptDocument[] =
    kept.length < wanted.length ? [{ name: 'left out', note, place: { source: 'output' }, lines: [] }] : [];
  return [...kept, ...notice, ...needed];
}

/** What to keep free beside a task and its exhibits: for the rules, and for a first few look-ups. */
export const roomToInquire = ({ promptTokens }: Pick<Seat, 'promptTokens'>): number =>
  estimateTokens(MAY_LOOK_UP + DOCUMENT_RULES) + ROOM_FOR_NOTICE + Math.min(12_000, Math.floor(promptTokens / 8));

/** Asks a seat about exhibits, and lets it read a little more before it answers. */
export async function inquire<Value>(
  seat: Seat,
  { instructions: task, needed, background, schema, lookUp, mayRun = false }: Inquiry<Value>,
): Promise<Answer<Inquired<Value>>> {
  const envelope = envelopeOf(schema, mayRun);
  const lookedUp: PromptDocument[] = [];
  for (let round = 0; ; round++) {
    const read = round < LOOK_UP_ROUNDS ? lookUp : undefined;
    const instructions = [
      task,
      read ? `${MAY_LOOK_UP}${mayRun ? ` ${MAY_RUN}` : ''}` : MUST_ANSWER,
      DOCUMENT_RULES,
    ].join('\n\n');
    const shown = fitted(seat.promptTokens - estimateTokens(instructions), needed, [...lookedUp, ...background]);
    const { value, failure } = await seat.ask({ instructions, input: presentDocuments(shown) }, envelope);
    if (failure) return { failure };
    if (value.answer != null) return { value: { answer: value.answer, shown, lookedUp } };
    if (!read || !value.lookUps?.length)
      return { failure: { reason: `The seat ${seat.name} gave no answer.`, next: 'Try again, or use another seat.' } };
    for (const request of value.lookUps.slice(0, LOOK_UPS_AT_ONCE)) lookedUp.push(...(await read(request)));
  }
}
