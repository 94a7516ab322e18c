import type * as z from 'zod/mini';
import type { Prompt } from '../../core/seat.ts';
import type { Unknown } from '../../core/verdict.ts';
import { duration } from '../../core/words.ts';

export interface Call extends Prompt {
  schema: JsonSchema;
  answerTokens: number;
  timeoutSeconds: number;
  signal?: AbortSignal;
}

/** Its `reason` goes on from the seat's name: "has no key". */
export interface Trouble extends Unknown {
  /** Only if the same call may work later: how long the service asked to wait, or 0 if it did not say. */
  retrySeconds?: number;
  isSignedOut?: boolean;
}

export interface Reply {
  text: string;
  trouble?: Trouble;
  inputTokens?: number;
  outputTokens?: number;
}

/** The way to one model. Everything that all of them share is in `ModelSeat`. */
export interface Transport {
  description: string;
  /** Unless the settings say. */
  contextTokens: number;
  /** Why it cannot be used, as far as that is known without a call. */
  obstacle?: Trouble;
  /** The name of the variable that holds its key, however harmless that name may look. */
  keyEnv?: string;
  send(call: Call): Promise<Reply>;
}

/** Enough for any answer of a model that does not think first. */
export const PLAIN_ANSWER_TOKENS = 16_000;

export const REFUSED: Trouble = { reason: 'refused to answer', next: 'Try another seat.' };
export const CUT_OFF: Trouble = {
  reason: 'was cut off before the end of its answer',
  next: "Raise `maxOutput` for the seat, which a model's thinking counts against, or judge a smaller change.",
};

export function timedOut(seconds: number): Trouble {
  return { reason: `gave no answer within ${duration(seconds)}`, next: 'Raise `timeout` for the seat.' };
}

export function blockedTransport(description: string, obstacle: Trouble): Transport {
  return { description, contextTokens: 200_000, obstacle, send: async () => ({ text: '', trouble: obstacle }) };
}

export type JsonSchema = z.core.JSONSchema.JSONSchema;
