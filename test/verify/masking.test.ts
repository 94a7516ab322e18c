import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Masker } from '../../src/platform/secrets/masker.ts';
import { findSecrets } from '../../src/platform/secrets/scanner.ts';
import { filesUnder } from '../support/repo.ts';
import { shop, testFile } from '../support/shop.ts';

const SECRET = ['Zq8vT3', 'mK7pW2', 'xR9dL4hN'].join('');

const holders = (repo) => filesUnder(repo.home).filter((path) => readFileSync(path, 'latin1').includes(SECRET));

test("a value of .env stays out of the report and the records, also in a test's name", { tags: 'slow' }, async () => {
  const repo = shop({ '.gitignore': '.env\n' }).write({
    '.env': `PORT=30001234\nDB_PASSWORD=${SECRET}\n`,
    'test/env.test.js': testFile(
      "const env = (await import('node:fs')).readFileSync('.env', 'utf8').replaceAll('\\n', ' ');",
      "test('reads ' + env, () => assert.equal(env, ''));",
    ),
  });
  const report = JSON.stringify(await repo.verify());
  expect(report).toContain('PORT=30001234 DB_PASSWORD=[secret]');
  expect(report).not.toContain(SECRET);
  expect(holders(repo).filter((path) => !path.endsWith('/.env'))).toEqual([]);
});

test("a header in a job's last line is masked in its record, and passes through as it is", async () => {
  const repo = shop({ 'job.sh': `echo "401 for Authorization: Bearer $1" >&2; exit 1`.replace('$1', SECRET) });
  const { stderr } = await repo.run(['watch', 'sync', '--', 'sh', 'job.sh']);
  expect(stderr).toContain(SECRET);
  expect(holders(repo)).toEqual([]);
});

test('a record keeps its ids', async () => {
  const masked = await new Masker({ API_TOKEN: SECRET }).maskRecord({ id: SECRET, nested: [{ text: `a ${SECRET}` }] });
  expect(masked).toEqual({ id: SECRET, nested: [{ text: 'a [secret]' }] });
});

test('a signed token is a secret if it has the service role', async () => {
  const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const found = (role) =>
    findSecrets(`'${part({ alg: 'HS256' })}.${part({ iss: 'supabase', role })}.${SECRET}${SECRET}'`, 'a.js');
  expect([(await found('service_role')).length, (await found('anon')).length]).toEqual([1, 0]);
});
