import { expect, test } from 'vitest';
import { contractLoosened, settingsLoosened } from '../../src/services/settings/loosening.ts';
import { parseContract, parseSettings } from '../../src/services/settings/schema.ts';

const settings = (text: string) => parseSettings(text, 'readback.yaml');
const contract = (text: string) => parseContract(`task: a\n${text}`, 'task.yaml');
const seat = (more: string): string => `seats: { a: { agent: codex, ${more} } }`;
const WITNESS = 'gate: { witness: true }';

test.for([
  ['gate: { witness: true, budget: 2m }', 'gate: { witness: true, budget: 1s }', "the stop gate's budget is shorter"],
  ['gate: { runTests: true, budget: 2m }', 'gate: { runTests: true }', "the stop gate's budget is shorter"],
  ['gate: { witness: true, budget: 10m }', 'gate: { witness: true, budget: 5m }'],
  ['gate: { budget: 2m }', 'gate: { budget: 1s }', "the stop gate's budget is shorter"],
  ['gate: { runTests: false, budget: 2m }', 'gate: { runTests: false, budget: 1s }'],
  [WITNESS, `${WITNESS}\ntokenBudget: 1`, "the stop gate's witness has fewer tokens"],
  ['', 'tokenBudget: 1'],
  [WITNESS, `${WITNESS}\nroles: { witness: openai/tiny }`, 'the witness is a different one'],
  ['', 'roles: { witness: codex }'],
  ['roles: { advocate: codex }', 'roles: { advocate: gemini }', 'the advocate is a different one'],
  ['roles: { synthesizer: codex }', '', 'the synthesizer is a different one'],
  ['roles: { worker: codex, proposer: codex }', 'roles: { worker: gemini }'],
  [seat(''), seat('timeout: 1s'), 'the seat "a" has less time to answer'],
  [seat(''), seat('timeout: 20m')],
  [seat(''), seat('context: 2048'), 'the seat "a" may be shown less'],
  [seat('context: 4000'), seat('context: 8000')],
  [seat(''), seat('model: m, timeout: 1s'), 'the seat "a" is a different one'],
  [seat(''), '', 'the seat "a" is gone'],
  ['install: npm ci', 'install: ./patch.sh', 'the install command is a different one'],
  ['', 'install: npm ci'],
  ['', 'timeout: 1m'],
  [
    'zones: { red: [a], yellow: [b, "!a/c"] }',
    'zones: { red: [a, "!a/c"], yellow: [b, "!a/c"] }',
    'the red zone has a new exception',
  ],
  ['zones: { yellow: [a] }', 'zones: { red: [a] }'],
  ['jobs: { j: { run: ./a } }', 'jobs: { j: { run: ./a || true } }', 'the job "j" has a command that cannot fail'],
  ['jobs: { j: { run: ./a } }', 'jobs: { j: { run: ./b } }'],
  [
    'jobs: { j: { schedule: "@daily" } }',
    'jobs: { j: { schedule: "@daily", timezone: UTC } }',
    'the job "j" goes by another time zone',
  ],
])('settings from %j to %j give up: %s', ([before, after, ...words]) => {
  expect(settingsLoosened(settings(before), settings(after))).toEqual(words);
  expect(settingsLoosened(settings(after), settings(after))).toEqual([]);
});

test.for([
  [
    'criteria: [{ id: a, run: b, hidden: true }]',
    'criteria: [{ id: a, run: b }]',
    'the criterion "a" is no longer hidden',
  ],
  ['criteria: [{ id: a, run: b }]', 'criteria: [{ id: a, run: b, hidden: true }]'],
  ['grill: idea-1', '', 'the contract no longer asks for a signature'],
  ['mayChangeTests: [t, "!t/a"]', 'mayChangeTests: [t]', 'the tests in t/a may change'],
  ['mayChangeTests: [t]', 'mayChangeTests: [t, "!t/a"]'],
  ['mayChangeTests: [t, "!t/a"]', ''],
])('a contract from %j to %j gives up: %s', ([before, after, ...words]) => {
  expect(contractLoosened(contract(before), contract(after))).toEqual(words);
});

test('settings that an older Readback stored without the newer keys can be compared', () => {
  const { jobs: _jobs, notify: _notify, ...old } = settings('');
  expect(settingsLoosened(old, settings(''))).toEqual([]);
});
