import type * as z from 'zod/mini';
import type { SeatReport, Usage } from './usage.ts';
import type { Unknown } from './verdict.ts';

export const PROVIDERS = ['anthropic', 'openai', 'google', 'openai-compatible'] as const;

export interface ApiSeat {
  provider: (typeof PROVIDERS)[number];
  model: string;
  baseUrl?: string;
  /** The name of the environment variable that holds the key. */
  keyEnv?: string;
}

export interface AgentSeat {
  agent: string;
  model?: string;
  /** In place of the one on the PATH. */
  program?: string;
}

export interface CommandSeat {
  command: string[];
}

/** Starts an agent that speaks the Agent Client Protocol. It can only be a worker. */
export interface AcpSeat {
  acp: string[];
}

export type SeatSettings = (ApiSeat | AgentSeat | CommandSeat | AcpSeat) & {
  family?: string;
  /** For one call. */
  timeoutSeconds?: number;
  /** What one request and its answer may hold. */
  contextTokens?: number;
  /** What one answer may hold, with the thinking before it. */
  outputTokens?: number;
};

export interface Roles {
  witness?: string;
  reviewers: string[];
  worker?: string;
  proposer?: string;
  advocate?: string;
  synthesizer?: string;
}

export interface Prompt {
  /** Readback's own words. */
  instructions: string;
  /** Everyone else's. */
  input: string;
}

export type Answer<Value> = { value: Value; failure?: undefined } | { value?: undefined; failure: Unknown };

/** Something that answers a prompt. */
export interface Seat {
  readonly name: string;
  /** Such as `claude` or `gpt`. `unknown` is like no other, not even itself. */
  readonly family: string;
  /** What it is, and how it was chosen if nobody named it. */
  readonly description: string;
  /** How many tokens of prompt fit into one request, with room left for the answer. */
  readonly promptTokens: number;
  readonly usage: Usage;
  /** Why it is not the seat that was chosen first, if a call has shown that. */
  readonly passedOver?: string;
  /** Nobody named it, and no agent CLI that could fill it is signed in. */
  readonly isVacant?: boolean;
  /** Rejects only when aborted: whatever else goes wrong is a failure with its cause. */
  ask<Value>(prompt: Prompt, schema: z.ZodMiniType<Value>): Promise<Answer<Value>>;
}

/** For one call, unless the seat says otherwise. */
export const SEAT_SECONDS = 600;
export const UNKNOWN_FAMILY = 'unknown';
/** What stands in where there is no seat at all. */
export const NO_SEAT_NAME = 'none';

export function isSameFamily(first: string | undefined, second: string | undefined): boolean {
  return first !== undefined && first !== UNKNOWN_FAMILY && first === second;
}

/** On the high side for code and for every script, so that what is said to fit does. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}

export function reportOf({ name, family, usage }: Seat, confirmed: number, invented: number): SeatReport {
  return { seat: name, family, ...usage, confirmed, invented };
}
