import { readFileSync } from 'node:fs';
import { Validator } from '@cfworker/json-schema';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { jsonSchemas } from '../../src/presentation/schemas/index.ts';
import { resultSchema } from '../../src/presentation/schemas/result.ts';
import { contractKeys } from '../../src/services/settings/keys/contract.ts';
import { defaultInWords } from '../../src/services/settings/keys/key.ts';
import { settingsKeys } from '../../src/services/settings/keys/settings.ts';
import { parseContract, parseSettings } from '../../src/services/settings/schema.ts';
import { filesUnder, Repo } from '../support/repo.ts';
import { breakRounding, shop } from '../support/shop.ts';
import { tableOf } from './table.ts';

const PARSERS = { settings: parseSettings, contract: parseContract };
const fits = (name, value) => new Validator(jsonSchemas()[`${name}.json`], '7').validate(value).valid;

function isAccepted(name, text) {
  try {
    return Boolean(PARSERS[name](text, name));
  } catch {
    return false;
  }
}

test.for(Object.entries(jsonSchemas()))(
  'schemas/%s is current; `npm run schemas` writes it',
  async ([name, schema]) => {
    await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(`../../schemas/${name}`);
  },
);

function keyRows(keys, prefix = '') {
  return Object.entries(keys).flatMap(([field, key]) => {
    const [path, isList] = [`${prefix}${key.name ?? field}`, Array.isArray(key.default)];
    const initial = defaultInWords(key) ?? (key.isRequired || (key.keys && !isList) ? '' : 'None');
    return [[`\`${path}\``, initial, key.says], ...keyRows(key.keys ?? {}, `${path}${isList ? '[]' : ''}.`)];
  });
}

test('the keys in docs/settings.md are current; `npm run schemas` writes them', async () => {
  const keys = { settings: settingsKeys.keys, contract: contractKeys.keys };
  const page = readFileSync('docs/settings.md', 'utf8').replace(
    /(<!-- keys: (\w+) -->).*?(<!-- end of keys -->)/gs,
    (_, start, name, end) => `${start}\n\n${tableOf(['Key', 'Default', 'Meaning'], keyRows(keys[name]))}\n\n${end}`,
  );
  expect(page).toContain('| `criteria[].run` ');
  await expect(page).toMatchFileSnapshot('../../docs/settings.md');
});

test.for(Object.keys(PARSERS))('every example of %s in the manual fits the schema', (name) => {
  const examples = filesUnder('docs')
    .flatMap((file) => [...readFileSync(file, 'utf8').matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => text))
    .filter((text) => isAccepted(name, text));
  expect(examples.length).toBeGreaterThan(2);
  expect(examples.filter((text) => !fits(name, parse(text)))).toEqual([]);
});

test.for([
  ['settings', 'zones:\nseats:\ntimeout: 90\ntests: false', true],
  ['settings', '# Only a comment.', true],
  ['settings', 'test: npm test', false],
  ['settings', 'tests: true', false],
  ['settings', 'version: 2', false],
  ['settings', 'gate: { mode: off }', false],
  ['settings', 'rules: { tamper/none-such: off }', false],
  ['settings', 'seats: { a: { provider: openai, model: m, apiKey: k } }', false],
  ['settings', 'jobs: { a: { retries: -1 } }', false],
  ['contract', 'allow: src\ncriteria: [{ id: 1, says: It works }]', true],
  ['contract', 'task: ""', false],
  ['contract', 'criteria: [{ says: It works }]', false],
  ['contract', 'criteria: [{ id: a, run: b, failsBefore: sure }]', false],
  ['contract', 'task: a\ninitiative: lead', false],
])('the schema and Readback agree on the %s %j', ([name, text, isGood]) => {
  expect([fits(name, parse(text)), isAccepted(name, text)]).toEqual([isGood, isGood]);
});

test('real results fit the schema, which names their every field, and damaged ones do not', async () => {
  const resultOf = async (repo, ...flags) =>
    JSON.parse((await repo.run(['verify', '--format', 'json', ...flags])).stdout);
  const contract = 'criteria: [{ id: a, run: exit 0 }, { id: b, says: Pretty }, { id: c, run: no-such-tool }]';
  const results = await Promise.all([
    resultOf(breakRounding(shop({ 'task.yaml': contract })), '--contract', 'task.yaml'),
    resultOf(Repo.create().write({ 'a.txt': 'a' }), '--static'),
    resultOf(shop({ 'readback.yaml': 'tests: no-such-tool' }).write({ 'src/a.js': '' })),
  ]);
  expect(results.map(({ verdict }) => verdict)).toEqual(['block', 'pass', 'unknown']);
  for (const result of results) expect([fits('result', result), resultSchema.parse(result)]).toEqual([true, result]);
  const [blocked] = results;
  for (const damage of [{ verdict: 'fine' }, { version: 2 }, { checks: [{ id: 'tests' }] }, { findings: null }])
    expect(fits('result', { ...blocked, ...damage })).toBe(false);
  expect(fits('result', { ...blocked, addedLater: true })).toBe(true);
});
