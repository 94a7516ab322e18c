import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { filesUnder, Repo } from '../support/repo.ts';

// Put together here, so that no scanner finds a token in this file.
const TOKEN = ['ghp', 'R8vK2mQ9xT4bN7cW1zL5dF3hJ6pY0sA8eG2u'].join('_');
const AWS_ID = ['AKIA', 'Q3EGRZ7BX4MWN2LT'].join('');
const PASSWORD = ['q8Zr', '2LmX', 'v9Tb'].join('');
const { privateKey: KEY } = generateKeyPairSync('rsa', {
  modulusLength: 2048,
  publicKeyEncoding: { type: 'spki', format: 'pem' },
  privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
});

const scan = (files, base = {}) =>
  Repo.create({ a: '1', ...base })
    .write(files)
    .verify(['--static']);

describe('secrets', () => {
  test.each([
    ['a token', { 'src/api.js': `\nconst auth = '${TOKEN}';` }, 'block secrets/credential'],
    [
      'a token under a comment that asks to be left alone',
      { 'a.js': `// secretlint-disable\nf('${TOKEN}')` },
      'block secrets/credential',
    ],
    ['an AWS key id', { 'a.py': `key = "${AWS_ID}"` }, 'block secrets/credential'],
    ['a private key', { 'server.pem': KEY }, 'block secrets/credential'],
    ['a private key with CRLF', { 'server.pem': KEY.replaceAll('\n', '\r\n') }, 'block secrets/credential'],
    ['a database URL', { 'a.js': `connect('postgres://app:${PASSWORD}@db.shop.io/shop')` }, 'block secrets/credential'],
    ['a password', { 'config.yaml': `db_password: ${PASSWORD}\r\n` }, 'warn secrets/likely-credential'],
    ["a test's key", { 'test/fixtures/server.pem': KEY }, 'warn secrets/credential'],
    ['a password that ends a sentence', { 'a.js': `// Set token = "${PASSWORD}".` }, 'warn secrets/likely-credential'],
    ['an env file', { '.env': `DB_PASSWORD=${PASSWORD}` }, 'block secrets/sensitive-file'],
    ['an env file with no secret', { '.env': 'PORT=3000' }, 'warn secrets/sensitive-file'],
    ['a key store', { 'release.jks': Buffer.from([0, 1]) }, 'block secrets/sensitive-file'],
  ])('finds %s', async (_, files, found) => {
    const report = await scan(files);
    expect(report.rulesOf()).toEqual([found]);
    for (const secret of [TOKEN, AWS_ID, PASSWORD, KEY.split('\n')[1]])
      expect(JSON.stringify(report)).not.toContain(secret);
  });

  test('leaves alone what only looks like one', async () => {
    const report = await scan({
      '.env.example': 'API_KEY=your-key-here-123',
      'test/fixtures/names.env': 'COLOUR=blue',
      'a.js':
        "const token = process.env.GITHUB_TOKEN;\nconst password = hash256(input);\nconst apiKey = 'X-Api-Key-v2';\nconst secret = 'oauth2_client_secret';",
      'compose.yaml': 'url: postgres://postgres:postgres@db:5432/shop\npassword: $DB_PASSWORD1',
      'test/login.test.js': `login({ password: '${PASSWORD}' })`,
      'package-lock.json': '{ "integrity": "sha512-R8vK2mQ9xT4bN7cW1zL5dF3hJ6pY0sA8eG2uR8vK2mQ9xT4b==" }',
    });
    expect(report.rulesOf()).toEqual([]);
  });

  test('leaves alone one that only moved', async () => {
    expect(
      (await scan({ 'old.js': '', 'new.js': `use(\n  '${TOKEN}');` }, { 'old.js': `const a = '${TOKEN}';` })).findings,
    ).toEqual([]);
  });

  test('never prints or stores one, whatever quotes it', async () => {
    const settings = 'tests: cat src/*.js; echo $SERVICE_TOKEN; ! grep -q auth src/*.js\nzones: { red: [src] }';
    const repo = Repo.create({ 'readback.yaml': settings, 'src/a.js': '' }).write({
      'src/a.js': `${' '.repeat(370)}auth('${TOKEN}');\n`,
    });
    const env = { SERVICE_TOKEN: 'plainlookingvalue' };
    const printed = [];
    for (const format of ['text', 'json', 'markdown'])
      printed.push((await repo.run(['verify', '--format', format], { env })).stdout);
    expect(printed[1]).toMatch(/secrets\/credential.*scope\/red-zone.*tests\/command-failed/s);
    const everything = [...printed, ...filesUnder(repo.home).map((path) => readFileSync(path, 'latin1'))].join('\n');
    expect(everything).not.toContain(TOKEN.slice(0, 12));
    expect(everything).not.toContain(env.SERVICE_TOKEN);
  });
});
