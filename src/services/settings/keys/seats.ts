import { SEAT_AGENT_IDS } from '../../../agents/list.ts';
import { PROVIDERS, type Roles, SEAT_SECONDS, type SeatSettings } from '../../../core/seat.ts';
import type { Fault, Schema } from '../schema-parts.ts';
import { findSeat, seatNames } from '../seat-names.ts';
import { identity, never, replaced, when, without } from './compare.ts';
import { exactTime, type Key, key, type Loosening, mapping, optional, type Parts } from './key.ts';

const KEYS_OF_KIND = {
  provider: ['provider', 'model', 'baseUrl', 'keyEnv'],
  agent: ['agent', 'model', 'program'],
  command: ['command'],
  acp: ['acp'],
} as const;
const KINDS = ['provider', 'agent', 'command', 'acp'] as const;
const SMALLEST_CONTEXT = 2048;
const SMALLEST_OUTPUT = 256;

function commandLine(is: Parts, example: string): Schema<string[]> {
  const error = `a list of a program and its arguments, such as ${example}. No shell reads it`;
  return is.must(is.list(is.anyText('text: put it in quotes'), error), ([program]) => program?.trim(), error);
}

const seat = mapping(
  {
    provider: identity('A model API. openai-compatible is for any other server, and needs baseUrl.', (is) =>
      is.oneOf(PROVIDERS, `one of ${PROVIDERS.join(', ')} (which is for any other server)`),
    ),
    agent: identity('An agent CLI, with your own login.', (is) => is.oneOf(SEAT_AGENT_IDS)),
    command: identity('A program and its arguments, run with no shell: prompt on stdin, answer on stdout.', (is) =>
      commandLine(is, '[ollama, run, qwen3]'),
    ),
    acp: identity('A program and its arguments, for an Agent Client Protocol agent.', (is) =>
      commandLine(is, '[opencode, acp]'),
    ),
    model: identity('Required for an API. An agent CLI has its own default.', (is) => is.text("a model's name")),
    baseUrl: identity("The start of the API's address, such as http://localhost:11434/v1.", (is) =>
      is.must(
        is.plainUrl('a URL such as http://localhost:11434/v1, with no password or query'),
        (url) => !/\/(chat\/completions|messages|responses)\/?$/.test(url),
        'the start of the address, such as http://localhost:11434/v1, without the endpoint',
      ),
    ),
    keyEnv: identity('The name of the environment variable that holds the key, never the key itself.', (is) =>
      is.variable('OPENAI_API_KEY', 'key'),
    ),
    program: identity("The path of the agent's program, in place of the one on the PATH.", (is) => is.text('a path')),
    family: identity("Models of one family may share blind spots. The default follows the model's name.", (is) =>
      is.text('a name, such as qwen'),
    ),
    timeoutSeconds: optional({
      name: 'timeout',
      says: 'For one call.',
      shown: exactTime(SEAT_SECONDS),
      schema: (is) => is.duration,
      loosened: (before = SEAT_SECONDS, after = SEAT_SECONDS) => when(after < before, 'has less time to answer'),
    }),
    contextTokens: optional({
      name: 'context',
      says: 'Tokens in a request and its answer.',
      schema: (is) => is.integer(`a number of tokens from ${SMALLEST_CONTEXT} up, such as 32000`, SMALLEST_CONTEXT),
      // The default differs by seat, so any number in its place, or it in place of a number, may be less.
      loosened: (before, after) => when(before && after ? after < before : before !== after, 'may be shown less'),
    }),
    outputTokens: optional({
      name: 'maxOutput',
      says: "Tokens in one answer, with the model's thinking.",
      shown: 'A quarter of `context`, up to 64,000',
      schema: (is) => is.integer(`a number of tokens from ${SMALLEST_OUTPUT} up, such as 32000`, SMALLEST_OUTPUT),
      loosened: (before, after) =>
        when(before && after ? after < before : before !== after, 'may have less room to think'),
    }),
  },
  'a mapping with provider and model, with agent, with command or with acp',
  'key',
);

function faultOf(given: typeof seat.default): Fault | undefined {
  const kind = KINDS.find((key) => given[key] !== undefined);
  if (!kind) return [undefined, 'a seat with provider, agent, command or acp'];
  const stray = without(Object.values(KEYS_OF_KIND).flat(), KEYS_OF_KIND[kind]).find((key) => key in given);
  if (stray) return [stray, `left out of a seat with ${kind}`];
  if (given.outputTokens && given.contextTokens && given.outputTokens >= given.contextTokens)
    return ['maxOutput', 'less than `context`, which holds the request too'];
  if (given.provider && !given.model) return ['model', "given: the provider's name for the model"];
  if (given.provider === 'openai-compatible' && !given.baseUrl)
    return ['baseUrl', 'given for openai-compatible, such as http://localhost:11434/v1'];
  return undefined;
}

export const seats: Key<Record<string, SeatSettings>> = key({
  says: 'The [models and agents](seats.md) that Readback may ask, by name.',
  default: {},
  schema: (is) =>
    is.byName(is.faultless(seat.schema(is), faultOf) as Schema<SeatSettings>, 'a mapping of names to seats'),
  // Any seat may be chosen to judge, and is sent the code and a key. So a new one counts as well as a replaced one.
  loosened: (before, after) =>
    Object.keys({ ...after, ...before }).flatMap((name) => {
      const [was, now] = [before, after].map((all) => (Object.hasOwn(all, name) ? all[name] : undefined));
      const [clause] = was && now ? seat.loosened(was, now) : [now ? 'is new' : 'is gone'];
      return when(clause, `the seat "${name}" ${clause}`);
    }),
});

const role = (says: string, loosened: Loosening<string | undefined>): Key<string | undefined> =>
  optional({ says, schema: (is) => is.text("a seat's name"), loosened });

const filled = mapping(
  {
    witness: role("Compares the work with the person's own words.", replaced('the witness')),
    reviewers: key({
      says: 'Look for faults outside the criteria.',
      default: [],
      schema: (is) =>
        is.list(is.text("a seat's name"), `a list of seats, such as [${SEAT_AGENT_IDS.slice(1, 3).join(', ')}]`),
      loosened: (before, after) => without(before, after).map((name) => `"${name}" no longer reviews`),
    }),
    worker: role('Does the work in `readback run`.', never('all work is judged alike')),
    proposer: role('Proposes and defends the plan in `readback grill`.', never('all plans are attacked alike')),
    advocate: role(
      'Attacks the plan in `readback grill`, and the claim in `readback devil`.',
      replaced('the advocate'),
    ),
    synthesizer: role('Accounts for each objection in `readback grill`.', replaced('the synthesizer')),
  },
  'a mapping of roles to seats, such as { witness: codex }',
);

export const roles: Key<Roles, { gate: { witness: boolean } }> = {
  ...filled,
  says: 'Which seat fills each [role](seats.md).',
  loosened: (before, after, { gate }) => [
    ...filled.loosened(before, after),
    // The gate has been asking one that Readback chose.
    ...when(gate.witness && !before.witness && after.witness, 'the witness is a different one'),
  ],
};

export function unknownSeat(settings: { seats: Record<string, SeatSettings>; roles: Roles }): Fault | undefined {
  for (const [role, names] of Object.entries(settings.roles)) {
    const unknown = [names].flat().find((name) => !findSeat(settings.seats, name));
    if (unknown) return [`roles.${role}`, `${seatNames(settings.seats)}. There is no seat "${unknown}"`];
  }
  return undefined;
}
