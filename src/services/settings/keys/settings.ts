import { limits } from '../../../core/limits.ts';
import { LOWEST_PORT } from '../../../platform/sandbox/listening-ports.ts';
import { cannotFail, never, replaced, when, without } from './compare.ts';
import { approvals, guard } from './guard.ts';
import { jobs } from './jobs.ts';
import { flag, holding, type Key, key, mapping, optional, switchable, time } from './key.ts';
import { notify } from './notify.ts';
import { rules } from './rules.ts';
import { roles, seats } from './seats.ts';
import { version, zones } from './shared.ts';

const mode = (says: string, who: string): Key<'block' | 'advise'> =>
  key({
    name: 'mode',
    says,
    default: 'block',
    schema: (is) => is.oneOf(['block', 'advise'], 'block or advise'),
    loosened: (before, after) => when(before === 'block' && after === 'advise', `${who} only advises`),
  });

const PORTS = `a list of ports from ${LOWEST_PORT} to 65535, such as [6379]`;

const sandbox = mapping({
  network: flag('Opens the network, and with it services on this machine.', false, {
    is: true,
    words: 'the network is open',
  }),
  ports: key({
    says: `Ports of this machine that commands may reach at \`localhost\`, such as a database's. From ${LOWEST_PORT} up.`,
    default: [],
    schema: (is) =>
      is.oneOrMore(
        is.must(is.integer(PORTS, LOWEST_PORT), (port) => port <= 65_535, PORTS),
        PORTS,
      ),
    loosened: (before, after) => after.filter((port) => !before.includes(port)).map((port) => `port ${port} is open`),
  }),
  macos: flag('On macOS, use `sandbox-exec` in place of a plain copy. It has not run on a Mac yet.', false, {
    is: false,
    words: 'macOS has no sandbox',
  }),
  writable: key({
    says: 'Folders outside the copy that commands may write to.',
    default: [],
    schema: (is) => is.paths,
    loosened: (before, after) => without(after, before).map((path) => `${path} is writable`),
  }),
  required: flag('Without a working sandbox, run nothing and give `unknown`.', false, {
    is: false,
    words: 'the sandbox is optional',
  }),
});

export const GATE_WAIT_SECONDS = 10;

const gate = mapping(
  {
    mode: mode('With `advise`, the gate tells the person and refuses no stop.', 'the stop gate'),
    runTests: key({
      says: "Whether the gate runs a turn's tests. With `auto` it does in a sandbox that reaches no service or network.",
      default: 'auto',
      schema: (is) => is.either(is.flag, is.oneOf(['auto'], 'auto'), 'auto, true or false'),
      loosened: (before, after) => [
        ...when(before !== false && after === false, 'the stop gate runs no tests'),
        ...when(before === true && after === 'auto', 'the stop gate runs tests only in a closed sandbox'),
      ],
    }),
    waitSeconds: optional({
      name: 'wait',
      says: `How long a stop waits for the tests and the witness, up to ${limits.gateSeconds}s. The rest goes on in the background.`,
      shown: `\`${GATE_WAIT_SECONDS}s\`, or with the witness \`gate.budget\``,
      schema: (is) => is.duration,
      loosened: never('the result still arrives'),
    }),
    witness: flag('Whether the gate asks the [witness](witness.md) about each turn that changed something.', false, {
      is: false,
      words: 'the stop gate asks no witness',
    }),
    budgetSeconds: time({
      name: 'budget',
      says: "How long each run of a turn's tests, and the witness, may take.",
      default: 60,
      loosened: (before, after, was: { runTests: boolean | 'auto'; witness: boolean }) =>
        when(
          (was.runTests !== false || was.witness) && after < Math.min(before, limits.gateSeconds),
          "the stop gate's budget is shorter",
        ),
    }),
  },
  'a mapping with mode, runTests, wait, witness and budget',
);

export const settingsKeys = mapping({
  tests: optional({
    says: 'The test command, run in the root. `false` if the project has no tests.',
    shown: '[Detected](runners.md)',
    schema: (is) => is.either(is.command, is.exactly(false), 'a command, or false when the project has no tests'),
    loosened(before, after) {
      if (before === after || before === false) return [];
      if (after === false) return ['tests are switched off'];
      if (cannotFail(after)) return ['the test command cannot fail'];
      return when(before !== undefined, 'the test command is a different one');
    },
  }),
  install: optional({
    says: 'What `--fresh` runs first.',
    shown: 'Detected',
    schema: (is) => is.command,
    loosened: replaced('the install command'),
  }),
  commands: key({
    says: 'Further commands that must succeed, by name.',
    default: {},
    schema: (is) => is.byName(is.command, 'a mapping of names to commands'),
    loosened: (before, after) =>
      Object.keys(before).flatMap((name) =>
        when(before[name] !== after[name], `the command "${name}" is ${name in after ? 'a different one' : 'gone'}`),
      ),
  }),
  timeoutSeconds: time({
    name: 'timeout',
    says: 'For each command: `90s`, `10m`, `2h`, or seconds.',
    default: limits.commandSeconds,
    loosened: never('a command that runs out of time never passes'),
  }),
  zones: key({ ...zones, says: 'Paths that need more care.' }),
  sandbox: switchable(
    "Where the project's code runs. `false` always uses a plain copy.",
    'false, or a mapping with network, ports, writable, macos and required',
    'the sandbox is switched off',
    sandbox,
  ),
  guard,
  approvals: key({ ...approvals, says: 'How a person says yes.' }),
  rules,
  gate: key({ ...gate, says: 'What the [stop gate](gate.md) does when an agent ends its turn.' }),
  witnessMode: holding(
    'witness',
    "The model that compares the work with the person's own words.",
    'a mapping such as { mode: advise }',
    mode("With `advise`, the witness's findings only warn.", 'the witness'),
  ),
  seats,
  roles,
  tokenBudget: key({
    says: 'What one command may spend, over all its seats.',
    default: 1_000_000,
    schema: (is) => is.integer('a number of tokens, such as 500000', 1),
    // Elsewhere a seat that cannot answer gives `unknown`, but the gate lets the stop through.
    loosened: (before, after, was: { gate: { witness: boolean } }) =>
      when(was.gate.witness && after < before, "the stop gate's witness has fewer tokens"),
  }),
  jobs,
  notify,
  probeSeconds: holding(
    'probe',
    'For [`verify --probe`](probe.md).',
    'a mapping such as { budget: 2m }',
    time({
      name: 'budget',
      says: 'The time that it may spend on its runs.',
      default: 120,
      loosened: (before, after) => when(after < before, "the probe's budget is shorter"),
    }),
  ),
  version,
});
