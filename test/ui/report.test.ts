import { expect, test } from 'vitest';
import { Repo, tempFolder } from '../support/repo.ts';
import { shop } from '../support/shop.ts';
import { startUi } from './support.ts';

const report = (repo) => repo.run(['verify', '--static', '--format', 'html']);
const skip = (repo) => repo.edit('test/price.test.js', "test('rounds", "test.skip('rounds");
/** Each changed row as "before | after". */
const edits = (page) =>
  [...page.matchAll(/<div class="row">(.*?<\/div>)<\/div>/g)]
    .filter(([row]) => row.includes('changed'))
    .map(([, row]) =>
      row
        .replace('</div><div', ' | <div')
        .replaceAll('</i>', ' ')
        .replace(/<[^>]*>/g, '')
        .trim(),
    );

test('secrets are masked on both sides, and a credential file is never shown', async () => {
  const [old, fresh] = ['A1b2C3d4E5', 'Z9y8X7w6V5'].map((start) => `ghp_${start}F6g7H8i9J0k1L2m3N4o5P6q7R8`);
  const repo = shop({ 'src/client.js': `export const key = '${old}';\n`, '.netrc': 'password first-of-them\n' });
  repo.edit('src/client.js', old, fresh).git('mv', '.netrc', 'notes.txt');
  repo.write({ '.env': 'DB_PASS=plainwordsonly\nREGION=north-east\n', 'src/db.js': "connect('plainwordsonly');\n" });
  const { code, stdout } = await report(repo);
  expect(code).toBe(1);
  const ui = await startUi(repo);
  const [, entry] = /href="(\/journal\/\d+)"/.exec(await ui.get('/verdicts'));
  for (const page of [stdout, await ui.get(entry), await ui.get('/')]) {
    expect(page).toContain('[secret]');
    for (const hidden of [old, fresh, 'plainwordsonly', 'north-east', 'first-of-them'])
      expect(page).not.toContain(hidden);
  }
});

test('lines pair up by number, however the file was saved', async () => {
  const repo = Repo.create({ 'a.txt': 'a\nb\nc\nd\ne\n', 'same.txt': 'x\ny\n' });
  repo.write({ 'a.txt': '\ufeffa\r\nB\r\nB2\r\nc\r\ne', 'same.txt': 'x\r\ny\r\n', 'blob.bin': Buffer.from([0, 1]) });
  const { stdout } = await report(repo);
  expect(edits(stdout)).toEqual(['2 b | 2 B', '| 3 B2', '4 d |']);
  expect(stdout).toContain('No line changed');
  expect(stdout).toContain('It is binary');
});

test('a first commit and a very large change are shown within the limits', async () => {
  const many = Object.fromEntries(Array.from({ length: 104 }, (_, at) => [`notes/${at}.txt`, 'one\n']));
  const { stdout } = await report(Repo.create().write({ 'long.txt': 'line\n'.repeat(700), ...many }));
  expect(stdout).toContain('100 more lines');
  expect(stdout).toContain('And 5 more files');
});

test('once git has pruned the tree, the quoted lines stand in for the diff', async () => {
  const repo = skip(shop());
  await repo.verify(['--static']);
  repo.git('checkout', '.');
  repo.git('prune', '--expire=now');
  const ui = await startUi(repo);
  const page = await ui.get(/href="(\/journal\/\d+)"/.exec(await ui.get('/verdicts'))[1]);
  expect(page).toContain('git no longer has the files');
  expect(edits(page)[0]).toMatch(/^5 test\(.* \| 5 test\.skip\(/);
});

test("a finding's command, as the report gives it, works in another folder", async () => {
  const repo = skip(shop());
  const { stdout } = await report(repo);
  const [, code] = /<code>readback approve (\w+)</.exec(stdout);
  const elsewhere = new Repo(tempFolder(), repo.home);
  expect(await elsewhere.inTerminal(['approve', code], 'y\n')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`is in ${repo.root}`),
  });
  expect((await repo.verify(['--static'])).code).toBe(0);
});
