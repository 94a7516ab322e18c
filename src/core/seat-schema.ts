import * as z from 'zod/mini';
import { duration, text, wholeNumber } from './schema-parts.ts';
import { PROVIDERS, type Roles, SEAT_AGENTS, type SeatSettings } from './seat.ts';

const common = {
  family: z.optional(text('a name, such as qwen')),
  timeout: z.optional(duration),
  context: z.optional(wholeNumber('a number of tokens, such as 32000')),
};
const model = text("a model's name");
const seat = z.union(
  [
    z.strictObject({
      provider: z.enum(PROVIDERS),
      model,
      baseUrl: z.optional(text('a URL')),
      keyEnv: z.optional(text('the name of an environment variable')),
      ...common,
    }),
    z.strictObject({
      agent: z.enum(SEAT_AGENTS),
      model: z.optional(model),
      program: z.optional(text('a path')),
      ...common,
    }),
    z.strictObject({ command: z.array(z.string()).check(z.minLength(1)), ...common }),
  ],
  { error: 'a mapping with provider and model, with agent, or with command' },
);
const name = text("a seat's name");

export const seats = z.record(z.string(), seat, { error: 'a mapping of names to seats' });
export const roles = z.strictObject({
  witness: z.optional(name),
  reviewers: z.nullish(z.array(name, { error: 'a list of seats' })),
  worker: z.optional(name),
  proposer: z.optional(name),
  advocate: z.optional(name),
  synthesizer: z.optional(name),
});

export function toSeats(given: z.output<typeof seats>): Record<string, SeatSettings> {
  return Object.fromEntries(
    Object.entries(given).map(([key, { timeout, context, ...kind }]) => [
      key,
      { ...kind, timeoutSeconds: timeout, contextTokens: context },
    ]),
  );
}

export function toRoles(given: z.output<typeof roles>): Roles {
  return { ...given, reviewers: given.reviewers ?? [] };
}
