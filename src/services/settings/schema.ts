import * as z from 'zod/mini';
import { contractOutputs, jobs, toJobs, toOutputs } from './job-schema.ts';
import { notify, toNotify } from './notify-schema.ts';
import { command, duration, flag, paths, text, wholeNumber } from './schema-parts.ts';
import { roles, rolesNameSeats, seats, toRoles, toSeats } from './seat-schema.ts';
import { type Contract, defaultSettings, INITIATIVES, type Settings, type Zones } from './settings.ts';
import { ADJUSTABLE_RULES, EVERYWHERE, LEVELS, type RuleLevels } from './severities.ts';
import { parseYamlFile } from './yaml-file.ts';

const zones = z.strictObject(
  { yellow: z.nullish(paths), red: z.nullish(paths) },
  { error: 'a mapping with yellow and red' },
);
const level = z.enum(LEVELS, { error: 'block, warn, note or off' });
const levelsByPath = z.record(z.string(), level).check(
  z.refine((levels) => !Object.keys(levels).some((pattern) => pattern.startsWith('!')), {
    error: 'without "!" patterns. The last match wins, so give those paths their own level further down',
  }),
  // JavaScript moves such keys to the front, and the order decides.
  z.refine((levels) => !Object.keys(levels).some((pattern) => /^\d+$/.test(pattern)), {
    error: 'without a bare number for a path. Write a folder such as 2024 as "2024/**"',
  }),
);
const ruleLevel = z.nullish(
  z.union([level, levelsByPath], { error: 'block, warn, note or off, or a mapping of paths to those' }),
);
const rules = z.strictObject(Object.fromEntries(ADJUSTABLE_RULES.map((rule) => [rule, ruleLevel])), {
  error: 'a mapping of rules to levels, such as tamper/test-removed: block',
});

const commandPattern = text('the first words of a command, such as ./deploy.sh *');
const guardPattern = z.union(
  [
    commandPattern,
    z.strictObject({ command: commandPattern, says: z.optional(text('a few words')), about: z.nullish(paths) }),
  ],
  { error: 'a command, or a mapping with command, says and about' },
);
const patternList = { error: 'a list of commands' };
const guard = z.union(
  [
    z.boolean(),
    z.strictObject({
      ask: z.nullish(z.array(guardPattern, patternList)),
      allow: z.nullish(z.array(commandPattern, patternList)),
    }),
  ],
  { error: 'false, or a mapping with ask and allow' },
);
const keyError = 'an SSH public key on one line, as in the file id_ed25519.pub';
const publicKey = text(keyError).check(z.regex(/^(ssh|ecdsa|sk)-[\w@.-]+\s+AAAA[\w+/]+=*( .*)?$/, { error: keyError }));
const approvals = z.strictObject(
  {
    chat: z.optional(flag),
    expires: z.optional(duration),
    signers: z.nullish(z.record(z.string(), publicKey, { error: 'a mapping of names to SSH public keys' })),
  },
  { error: 'a mapping with chat, expires and signers' },
);

const mode = z.enum(['block', 'advise'], { error: 'block or advise' });

export const settingsSchema = z.strictObject({
  version: z.optional(z.literal(1, { error: '1, the only format that this Readback reads' })),
  tests: z.optional(
    z.union([command, z.literal(false)], { error: 'a command, or false when the project has no tests' }),
  ),
  install: z.optional(command),
  timeout: z.optional(duration),
  commands: z.nullish(z.record(z.string(), command, { error: 'a mapping of names to commands' })),
  zones: z.nullish(zones),
  rules: z.nullish(rules),
  guard: z.nullish(guard),
  approvals: z.nullish(approvals),
  seats: z.nullish(seats),
  roles: z.nullish(roles),
  jobs: z.nullish(jobs),
  notify: z.nullish(notify),
  tokenBudget: z.optional(wholeNumber('a number of tokens, such as 500000')),
  witness: z.nullish(z.strictObject({ mode: z.optional(mode) }, { error: 'a mapping such as { mode: advise }' })),
  probe: z.nullish(z.strictObject({ budget: z.optional(duration) }, { error: 'a mapping such as { budget: 2m }' })),
  gate: z.nullish(
    z.strictObject(
      {
        mode: z.optional(mode),
        witness: z.optional(flag),
        runTests: z.optional(flag),
        budget: z.optional(duration),
      },
      { error: 'a mapping with mode, runTests, witness and budget' },
    ),
  ),
  sandbox: z.nullish(
    z.union(
      [
        z.boolean(),
        z.strictObject({ network: z.optional(flag), writable: z.nullish(paths), required: z.optional(flag) }),
      ],
      { error: 'false, or a mapping with network, writable and required' },
    ),
  ),
});

const criterionSchema = z
  .strictObject({
    id: z.pipe(z.union([text('a short name'), z.number()], { error: 'a short name' }), z.transform(String)),
    says: z.optional(text('a sentence')),
    run: z.optional(command),
    failsBefore: z.optional(flag),
    hidden: z.optional(flag),
  })
  .check(
    z.refine(({ says, run }) => says !== undefined || run !== undefined, { error: 'a criterion with says or run' }),
    z.refine(({ failsBefore, run }) => !failsBefore || run !== undefined, {
      error: 'a criterion with run, since it has failsBefore',
    }),
  );

export const contractSchema = z
  .strictObject({
    version: settingsSchema.shape.version,
    grill: z.optional(text('the id of a grilling')),
    task: z.optional(text("the person's own words")),
    allow: z.optional(paths),
    mayChangeTests: z.nullish(paths),
    outputs: z.nullish(contractOutputs),
    initiative: z.optional(z.enum(INITIATIVES, { error: 'follow, object or act' })),
    zones: z.nullish(zones),
    criteria: z.nullish(
      z.array(criterionSchema, { error: 'a list' }).check(
        z.refine((all) => new Set(all.map(({ id }) => id)).size === all.length, {
          error: 'a list in which each id appears once',
        }),
      ),
    ),
  })
  .check(
    z.refine(({ task, allow, criteria, outputs }) => Boolean(task || allow || criteria?.length || outputs), {
      error: 'a contract with task, allow or criteria',
    }),
  );

function toZones(given: z.output<typeof zones> | null | undefined): Zones {
  return { yellow: given?.yellow ?? [], red: given?.red ?? [] };
}

function toRuleLevels(given: z.output<typeof rules>): RuleLevels {
  const levels: RuleLevels = {};
  for (const [rule, value] of Object.entries(given)) {
    const byPath = typeof value === 'string' ? { [EVERYWHERE]: value } : (value ?? {});
    levels[rule] = Object.entries(byPath).map(([pattern, level]) => ({ pattern, level }));
  }
  return levels;
}

function toGuard(given: z.output<typeof guard>): Settings['guard'] {
  if (typeof given === 'boolean') return given && defaultSettings.guard;
  const ask = (given.ask ?? []).map((pattern) =>
    typeof pattern === 'string' ? { command: pattern, about: [] } : { ...pattern, about: pattern.about ?? [] },
  );
  return { ask, allow: given.allow ?? [] };
}

/** `name` is what error messages call the file. */
export function parseSettings(source: string, name: string): Settings {
  const given = parseYamlFile(source, name, settingsSchema.check(rolesNameSeats));
  const sandbox = typeof given.sandbox === 'object' ? given.sandbox : undefined;
  return {
    tests: given.tests,
    install: given.install,
    gate: {
      mode: given.gate?.mode ?? defaultSettings.gate.mode,
      runTests: given.gate?.runTests ?? defaultSettings.gate.runTests,
      witness: given.gate?.witness ?? defaultSettings.gate.witness,
      budgetSeconds: given.gate?.budget ?? defaultSettings.gate.budgetSeconds,
    },
    guard: toGuard(given.guard ?? true),
    seats: toSeats(given.seats ?? {}),
    roles: toRoles(given.roles ?? {}),
    jobs: toJobs(given.jobs ?? {}),
    notify: toNotify(given.notify ?? {}),
    tokenBudget: given.tokenBudget ?? defaultSettings.tokenBudget,
    witnessMode: given.witness?.mode ?? defaultSettings.witnessMode,
    approvals: {
      chat: given.approvals?.chat ?? defaultSettings.approvals.chat,
      expiresSeconds: given.approvals?.expires ?? defaultSettings.approvals.expiresSeconds,
      signers: given.approvals?.signers ?? {},
    },
    timeoutSeconds: given.timeout ?? defaultSettings.timeoutSeconds,
    commands: given.commands ?? {},
    zones: toZones(given.zones),
    rules: toRuleLevels(given.rules ?? {}),
    probeSeconds: given.probe?.budget ?? defaultSettings.probeSeconds,
    sandbox: given.sandbox !== false && {
      network: sandbox?.network ?? false,
      writable: sandbox?.writable ?? [],
      required: sandbox?.required ?? false,
    },
  };
}

export function parseContract(source: string, name: string): Contract {
  const given = parseYamlFile(source, name, contractSchema);
  return {
    text: source
      .replace(/^\uFEFF/, '')
      .replaceAll('\r\n', '\n')
      .trimEnd(),
    grill: given.grill,
    task: given.task,
    allow: given.allow,
    mayChangeTests: given.mayChangeTests ?? [],
    outputs: toOutputs(given.outputs),
    initiative: given.initiative ?? 'object',
    zones: toZones(given.zones),
    criteria: (given.criteria ?? []).map((criterion) => ({
      ...criterion,
      failsBefore: criterion.failsBefore ?? false,
    })),
  };
}
