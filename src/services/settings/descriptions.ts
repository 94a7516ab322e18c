/** What an editor shows for each key, by its path. `*` is any name, and a list's items have the list's path. */
export type Descriptions = Record<string, string>;

const under = (path: string, keys: Descriptions): Descriptions =>
  Object.fromEntries(Object.entries(keys).map(([key, text]) => [`${path}.${key}`, text]));

const SHARED = {
  version: 'The format of this file.',
  zones: 'Paths that need more care, as globs from the root of the repository.',
  'zones.yellow': 'Paths where a change warns, and which a worker proposes before it changes them.',
  'zones.red': 'Paths where a change blocks until a person approves it.',
};

const OUTPUT = {
  path: 'The file. `*` matches any part of a name.',
  format: "The default follows the name's ending.",
  fields: 'Every row must have a value for each. A dot goes one level down.',
  headings: 'Each must be there, with text under it.',
  rowsAt: 'The field that holds the rows.',
  minRows: 'The least number of rows.',
  schema: 'The path of a JSON Schema for the document, or for each row of JSON Lines and CSV.',
  differs: 'The bytes must differ from those of the last run.',
  check: "A command that must exit with 0. It gets the file's path in $READBACK_OUTPUT.",
};

export const SETTINGS_KEYS: Descriptions = {
  ...SHARED,
  tests: 'The test command, run in the root. Detected when absent; false if the project has no tests.',
  install: 'What --fresh runs first. Detected when absent.',
  timeout: 'For each command: 90s, 10m, 2h, or seconds. The default is 30m.',
  commands: 'Further commands that must succeed, by name.',
  rules: "Changes a rule's severity, everywhere or by path.",
  'rules.*': 'block, warn, note or off, or a mapping of paths to those, in which the last match wins.',
  guard: 'Which commands of an agent wait for a person. false switches the guard off.',
  ...under('guard', {
    ask: 'Commands of your own that need approval.',
    'ask.command': 'The first words of a command, such as ./deploy.sh *',
    'ask.says': 'What it does, in a few words, for the person who is asked.',
    'ask.about': 'What the approval is bound to. It lapses when one of these changes.',
    allow: 'Commands that need no approval.',
  }),
  approvals: 'How a person says yes.',
  ...under('approvals', {
    chat: 'Whether a code can be read back to the agent. The default is true.',
    expires: 'How long the approval of an action lasts. The default is 10m.',
    signers: 'Names, each with the SSH public key whose signed approvals count.',
  }),
  seats: 'The models and agents that Readback may ask, by name.',
  ...under('seats.*', {
    provider: 'A model API. openai-compatible is for any other server, and needs baseUrl.',
    agent: 'An agent CLI, with your own login.',
    command: 'A program and its arguments, run with no shell: prompt on stdin, answer on stdout.',
    acp: 'A program and its arguments, for an Agent Client Protocol agent.',
    model: 'Required for an API. An agent CLI has its own default.',
    baseUrl: "The start of the API's address, such as http://localhost:11434/v1.",
    keyEnv: 'The name of the environment variable that holds the key, never the key itself.',
    program: "The path of the agent's program, in place of the one on the PATH.",
    family: "Models of one family may share blind spots. The default follows the model's name.",
    timeout: 'For one call. The default is 10m.',
    context: 'Tokens in a request and its answer.',
  }),
  roles: 'Which seat fills each role.',
  ...under('roles', {
    witness: "Compares the work with the person's own words.",
    reviewers: 'Look for faults outside the criteria.',
    worker: 'Does the work in `readback run`.',
    proposer: 'Proposes and defends the plan in `readback grill`.',
    advocate: 'Attacks the plan in `readback grill`, and the claim in `readback devil`.',
    synthesizer: 'Accounts for each objection in `readback grill`.',
  }),
  jobs: 'Unattended jobs for `readback watch`, by name.',
  ...under('jobs.*', {
    run: 'A shell command.',
    outputs: 'The files that the job must write, and what they must hold. `-` is what it prints.',
    ...under('outputs', OUTPUT),
    probe: 'A command that looks at what the job acts on. It must exit with 0.',
    mayBeSilent: 'A missing, unwritten or empty output is a valid result.',
    timeout: 'For the job, and for each check and probe. The default is 1h.',
    maxAge: 'After the fact, how old an output may be. The default is 30m.',
    retries: 'More retries than this block. Without it, any retry warns.',
    schedule: 'The five fields of the crontab line, or a name such as "@daily".',
    timezone: "The zone that the scheduler goes by. The default is the machine's.",
    grace: 'How late a run may start. The default is 15m.',
  }),
  notify: 'Where alerts go, by name.',
  ...under('notify.*', {
    kind: 'The service.',
    chat: 'For Telegram: the number of a chat, or "@name" for a channel.',
    topic: "For Telegram: the number of a group's topic.",
    tokenEnv: 'The name of the environment variable that holds the token.',
    baseUrl: 'For Telegram: the address of a Bot API server of your own.',
    url: 'For a webhook whose address is no secret.',
    urlEnv: 'The name of the environment variable that holds the address.',
  }),
  tokenBudget: 'What one command may spend, over all its seats. The default is 1000000.',
  witness: "The model that compares the work with the person's own words.",
  'witness.mode': "With advise, the witness's findings only warn. The default is block.",
  probe: 'For `verify --probe`.',
  'probe.budget': 'The time that it may spend on its runs. The default is 2m.',
  gate: 'What happens when an agent ends its turn.',
  ...under('gate', {
    mode: 'With advise, the gate tells the person and refuses no stop. The default is block.',
    witness: 'Whether the gate asks the witness about each turn that changed something.',
    runTests: 'Whether the gate may run the tests to settle a claim that they pass.',
    budget: 'How long such a run may take. The default is 60s.',
  }),
  sandbox: "Where the project's code runs. false always uses a plain copy.",
  ...under('sandbox', {
    network: 'Opens the network, and with it services on this machine.',
    writable: 'Folders outside the copy that commands may write to.',
    required: 'Without a working sandbox, run nothing and give unknown.',
  }),
};

export const CONTRACT_KEYS: Descriptions = {
  ...SHARED,
  grill: 'The grilling that drafted it. Such a contract needs a signature.',
  task: "The request, in the person's own words.",
  allow: 'A change outside these paths blocks. Without it, every path is allowed.',
  mayChangeTests: 'Tests whose pinned behaviour may change. They are allowed paths too.',
  outputs: 'Files that the work must write, and what they must hold.',
  ...under('outputs', OUTPUT),
  initiative: 'What a worker may do in the yellow zone. The default is object: propose first.',
  criteria: 'What must hold once the work is done.',
  ...under('criteria', {
    id: 'A short name, used once.',
    says: 'What must hold, in a sentence.',
    run: 'A command that must succeed. Without it, a person checks the criterion.',
    failsBefore: "The command must fail on the old code, which gets the change's tests for this.",
    hidden: 'Only its id reaches a worker or a model.',
  }),
};
