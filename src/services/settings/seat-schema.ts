import * as z from 'zod/mini';
import { SEAT_AGENT_IDS } from '../../agents/list.ts';
import { PROVIDERS, type Roles, type SeatSettings } from '../../core/seat.ts';
import { duration, isPlainUrl, text, wholeNumber } from './schema-parts.ts';
import { findSeat, seatNames } from './seat-names.ts';

const KEYS_OF_KIND = {
  provider: ['provider', 'model', 'baseUrl', 'keyEnv'],
  agent: ['agent', 'model', 'program'],
  command: ['command'],
  acp: ['acp'],
} as const;
const KINDS = ['provider', 'agent', 'command', 'acp'] as const;
const KEY_ITSELF = /^(api[-_]?)?(key|token|secret)$/i;
const SMALLEST_CONTEXT = 2048;

const oneOf = (names: readonly string[]): string => `one of ${names.join(', ')}`;
const urlError = 'a URL such as http://localhost:11434/v1, with no password or query';
const keyEnvError = 'the name of an environment variable in capitals, such as OPENAI_API_KEY, and never the key itself';

const contextError = `a number of tokens from ${SMALLEST_CONTEXT} up, such as 32000`;
const argument = z.string({ error: 'text: put it in quotes' });

function commandLine(example: string): z.ZodMiniArray<typeof argument> {
  const error = `a list of a program and its arguments, such as ${example}. No shell reads it`;
  return z.array(argument, { error }).check(z.refine(([program]) => program?.trim(), { error }));
}

const fields = z.strictObject(
  {
    provider: z.optional(z.enum(PROVIDERS, { error: `${oneOf(PROVIDERS)} (which is for any other server)` })),
    agent: z.optional(z.enum(SEAT_AGENT_IDS, { error: oneOf(SEAT_AGENT_IDS) })),
    command: z.optional(commandLine('[ollama, run, qwen3]')),
    acp: z.optional(commandLine('[opencode, acp]')),
    model: z.optional(text("a model's name")),
    baseUrl: z.optional(
      text(urlError).check(
        z.refine(isPlainUrl, { error: urlError }),
        z.refine((url) => !/\/(chat\/completions|messages|responses)\/?$/.test(url), {
          error: 'the start of the address, such as http://localhost:11434/v1, without the endpoint',
        }),
      ),
    ),
    keyEnv: z.optional(text(keyEnvError).check(z.regex(/^[A-Z_][A-Z\d_]*$/, { error: keyEnvError }))),
    program: z.optional(text('a path')),
    family: z.optional(text('a name, such as qwen')),
    timeout: z.optional(duration),
    context: z.optional(wholeNumber(contextError).check(z.gte(SMALLEST_CONTEXT, { error: contextError }))),
  },
  { error: 'a mapping with provider and model, with agent, with command or with acp' },
);

/** The key at fault, if it is one key, and what it must be. */
function faultOf(given: z.output<typeof fields>): [path: string[], wanted: string] | undefined {
  const kind = KINDS.find((key) => given[key] !== undefined);
  if (!kind) return [[], 'a seat with provider, agent, command or acp'];
  const own: readonly string[] = KEYS_OF_KIND[kind];
  const stray = Object.values(KEYS_OF_KIND)
    .flat()
    .find((key) => given[key] !== undefined && !own.includes(key));
  if (stray) return [[stray], `left out of a seat with ${kind}`];
  if (given.provider && !given.model) return [['model'], "given: the provider's name for the model"];
  if (given.provider === 'openai-compatible' && !given.baseUrl)
    return [['baseUrl'], 'given for openai-compatible, such as http://localhost:11434/v1'];
  return undefined;
}

const seat = fields.check(
  z.superRefine(
    (given, context) => {
      const key = context.issues
        .flatMap((issue) => (issue.code === 'unrecognized_keys' ? issue.keys : []))
        .find((unknown) => KEY_ITSELF.test(unknown));
      const mend = 'taken out, as no key belongs in a file. Put it in an environment variable, and name that in keyEnv';
      // In place of "unknown key", which would not say why.
      if (key) context.issues.length = 0;
      const fault = context.issues.length > 0 ? undefined : key ? ([[key], mend] as const) : faultOf(given);
      if (fault) context.addIssue({ code: 'custom', path: [...fault[0]], message: fault[1] });
    },
    { when: () => true },
  ),
);
const name = text("a seat's name");

export const seats = z.record(z.string(), seat, { error: 'a mapping of names to seats' });
export const roles = z.strictObject(
  {
    witness: z.optional(name),
    reviewers: z.nullish(
      z.array(name, { error: `a list of seats, such as [${SEAT_AGENT_IDS.slice(1, 3).join(', ')}]` }),
    ),
    worker: z.optional(name),
    proposer: z.optional(name),
    advocate: z.optional(name),
    synthesizer: z.optional(name),
  },
  { error: 'a mapping of roles to seats, such as { witness: codex }' },
);

interface SeatsAndRoles {
  seats?: z.output<typeof seats> | null;
  roles?: z.output<typeof roles> | null;
}

/** A check of the whole settings file. */
export const rolesNameSeats = z.superRefine<SeatsAndRoles>((given, context) => {
  const known = given.seats ?? {};
  for (const [role, names] of Object.entries(given.roles ?? {}))
    for (const seatName of [names ?? []].flat().filter((one) => !findSeat(known, one)))
      context.addIssue({
        code: 'custom',
        path: ['roles', role],
        message: `${seatNames(known)}. There is no seat "${seatName}"`,
      });
});

export function toSeats(given: z.output<typeof seats>): Record<string, SeatSettings> {
  return Object.fromEntries(
    Object.entries(given).map(([key, { timeout, context, ...kind }]) => [
      key,
      { ...kind, timeoutSeconds: timeout, contextTokens: context } as SeatSettings,
    ]),
  );
}

export function toRoles(given: z.output<typeof roles>): Roles {
  return { ...given, reviewers: given.reviewers ?? [] };
}
