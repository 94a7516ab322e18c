import { expect, test } from 'vitest';
import { contractLoosened, settingsLoosened } from '../../src/services/settings/loosening.ts';
import { parseContract, parseSettings } from '../../src/services/settings/schema.ts';
import { Repo } from '../support/repo.ts';

const job = (body) => parseSettings(`jobs:\n  digest: { ${body} }`, 'readback.yaml');
const output = (demands) => `outputs: [{ path: a.json, ${demands} }]`;

test.each([
  [output('minRows: 100'), output('minRows: 50'), 'needs 50 rows, not 100'],
  [output('fields: [a, b]'), output('fields: [a]'), 'no longer needs the field "b"'],
  [output('differs: true'), output(''), 'no longer needs a.json to differ from last time'],
  [output('check: ./check'), output(''), 'no longer has the check `./check`'],
  [output(''), output('format: text'), 'reads a.json as text, not json'],
  [output(''), '', 'no longer needs a.json'],
  ['', 'mayBeSilent: true', 'may be silent'],
  ['timeout: 10m', 'timeout: 2h', 'may take 2 h, not 10 min'],
  ['', 'maxAge: 45m', 'accepts outputs that are 45 min old, not 30 min'],
  ['retries: 0', 'retries: 1', 'allows 1 retry, not 0'],
  ['schedule: "@daily"', '', 'no longer has the schedule `@daily`'],
  ['schedule: "@daily"', 'schedule: "@daily", grace: 1h', 'may start 1 h late, not 15 min'],
])('{ %s } to { %s } loosens, and the way back does not', (strict, loose, clause) => {
  expect(settingsLoosened(job(strict), job(loose))).toEqual([`the job "digest" ${clause}`]);
  expect(settingsLoosened(job(loose), job(strict))).toEqual([]);
});

test("a new date in an output's name loosens nothing", () => {
  expect(settingsLoosened(job('outputs: 2030-01-09.csv'), job('outputs: 2030-01-10.csv'))).toEqual([]);
});

test.each([
  ['schedule: every day', 'five fields'],
  ['schedule: 0 0 7 * * *', 'five fields'],
  [output('minrows: 3'), 'Did you mean "minRows"'],
  [output('minRows: 0'), 'from 1 up'],
  [output('headings: [A]'), 'must be Markdown'],
])('{ %s } is refused', (body, words) => {
  expect(() => job(body)).toThrow(words);
});

const CONTRACT = `outputs:
  - { path: out/*.csv, fields: [id], check: 'grep -q 1 "$READBACK_OUTPUT"' }
  - { path: a.json, schema: s.json }
`;

test("a contract's outputs must be written by the change, and fit the base's schema", async () => {
  const repo = Repo.create({
    'readback.yaml': 'tests: false',
    'task.yaml': CONTRACT,
    'a.json': '[1]',
    's.json': '{"type":"array"}',
  });
  const rules = async (files) => (await repo.write(files).verify(['--contract', 'task.yaml'])).rulesOf('outputs');
  expect(await rules({ note: 'done' })).toEqual(['block outputs/missing', 'block outputs/stale']);
  expect(await rules({ 'out/a.csv': 'id\n2\n', 'a.json': '{"a":1}', 's.json': '{}' })).toEqual([
    'block outputs/check-failed',
    'block outputs/schema-mismatch',
  ]);
  repo.write({ 'out/a.csv': 'id\n1\n', 'a.json': '[2]' });
  expect((await repo.verify(['--contract', 'task.yaml'])).check.outputs).toMatchObject({ status: 'pass', examined: 2 });
});

test("a contract's outputs lie in the repository, and dropping one loosens it", () => {
  const contract = (text) => parseContract(text, 'task.yaml');
  expect(() => contract('outputs: [../a.json]')).toThrow('inside the repository');
  expect(contractLoosened(contract('outputs: [a, b]'), contract('outputs: [a]'))).toEqual([
    'the contract no longer needs b',
  ]);
});
