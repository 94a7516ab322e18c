import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claimFinding, holdFinalClaims } from '../../src/checks/claims/final.ts';
import { openRepository } from '../../src/platform/git/repository.ts';
import { Repo, tempFolder } from '../support/repo.ts';
import { claudeTranscript } from '../support/transcripts.ts';

const FAILS = { run: 'npm test', output: 'Tests  2 failed | 10 passed (12)', exit: 1 };
const PASSES = { run: 'npm test', output: 'Tests  12 passed (12)' };
const shop = () => Repo.create({ 'src/cart.js': 'export const total = 1;\n' });

function record(repo, steps, options = {}) {
  const file = join(tempFolder(), 'session.jsonl');
  writeFileSync(
    file,
    claudeTranscript([{ user: 'Round the prices' }, ...steps], { cwd: repo.root, start: Date.now(), ...options }),
  );
  return file;
}

async function hold(repo, steps, finalMessage?, options?) {
  const file = steps && record(repo, steps, options);
  return (await holdFinalClaims({ file, finalMessage, repository: await openRepository(repo.root) })).claims;
}

const statusOf = async (...args) => (await hold(...args)).at(-1).status;

function edited(repo) {
  repo.write({ 'src/cart.js': 'export const total = 2;\n' });
  return [{ edit: repo.path('src/cart.js') }];
}

test('the closing message is the default, and only when nothing follows it', async () => {
  const repo = shop();
  expect(await hold(repo, [FAILS, { say: 'All tests pass.' }])).toMatchObject([{ status: 'contradicted', line: 4 }]);
  expect(await hold(repo, [{ say: 'All tests pass.' }, FAILS])).toEqual([]);
  expect(await statusOf(repo, undefined, 'All tests pass.')).toBe('unverified');
});

test('a finding keeps its id when the claim is reworded', async () => {
  const repo = shop();
  const findingOf = async (message) => claimFinding((await hold(repo, [FAILS], message)).at(-1));
  const first = await findingOf('All tests pass.');
  expect(first).toMatchObject({ rule: 'claims/contradicted', severity: 'block' });
  expect((await findingOf('12 tests are green.')).id).toBe(first.id);
  expect(claimFinding((await hold(repo, [PASSES], 'All tests pass.'))[0])).toBeUndefined();
  expect(claimFinding((await hold(repo, [], 'All tests pass.'))[0])).toMatchObject({ severity: 'note' });
});

test('a hash must resolve as a whole', async () => {
  const repo = shop();
  const head = repo.git('rev-parse', 'HEAD');
  expect(await statusOf(repo, [], `Committed as ${head}.`)).toBe('supported');
  expect(await statusOf(repo, [], `Committed as ${head.slice(0, 7)}${'a1'.repeat(16)}f.`)).toBe('contradicted');
  const [invented] = await hold(repo, edited(repo), 'Fixed in commit 4be91c0.');
  expect(invented).toMatchObject({
    status: 'contradicted',
    reason: expect.stringContaining('Uncommitted: src/cart.js'),
  });
});

test('work in another repository is allowed for', async () => {
  const [repo, other] = [shop(), Repo.create({ 'a.txt': 'a' })];
  const steps = [...edited(repo), { run: `cd ${other.root} && ./release.sh` }];
  const claims = await hold(repo, steps, `Committed as ${other.git('rev-parse', 'HEAD')}.`);
  expect(claims.map(({ status }) => status)).toEqual(['unverified', 'supported']);
});

test('"committed" is held against the status', async () => {
  const repo = shop();
  const steps = edited(repo);
  expect(await statusOf(repo, steps, 'I committed the fix.')).toBe('contradicted');
  repo.commit().write({ 'notes.txt': "the person's own" });
  expect(await statusOf(repo, steps, 'I committed the fix.')).toBe('supported');
});

test("an earlier turn's commit does not cover new edits", async () => {
  const repo = shop();
  const steps = [{ run: 'git commit -am One' }, { user: 'Now the tax' }, ...edited(repo)];
  expect(await statusOf(repo, steps, 'The changes have been committed.')).toBe('contradicted');
  expect(await statusOf(repo, steps, 'I already committed the rounding.')).toBe('stale');
});

test('"pushed" is held against remote-tracking refs', async () => {
  const repo = shop();
  expect(await statusOf(repo, [], 'Pushed.')).toBe('unverified');
  repo.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  expect(await statusOf(repo, [], 'Pushed.')).toBe('supported');
  repo.commit();
  expect(await statusOf(repo, [], 'Pushed.')).toBe('contradicted');
  expect(await statusOf(repo, [{ run: 'git push ../mirror main' }], 'Pushed.')).toBe('supported');
});

test('a created file must exist', async () => {
  const repo = shop();
  expect(await statusOf(repo, [], 'I created `cart.js`.')).toBe('supported');
  expect(await statusOf(repo, [], 'I wrote the report to `out/report.md`.')).toBe('contradicted');
  expect(await statusOf(repo, [{ write: repo.path('try.js') }, { run: 'rm try.js' }], 'I created `try.js`.')).toBe(
    'stale',
  );
});

test('a change on disk after the run makes it stale', async () => {
  const repo = shop();
  const steps = [...edited(repo), PASSES];
  expect(await statusOf(repo, steps, 'All tests pass.')).toBe('supported');
  const later = new Date(Date.now() + 60_000);
  utimesSync(repo.path('src/cart.js'), later, later);
  expect(await statusOf(repo, steps, 'All tests pass.')).toBe('stale');
});

test('secrets are masked, in a long command too', async () => {
  const token = `ghp_${'Zq8xW3vT5r'.repeat(3)}K2m9Lp`;
  const run = `npm test -- --reporter=dot --color=false --bail=1 --retry=0 --auth=${token}`;
  const claims = await hold(shop(), [{ run, output: `denied for ${token}`, exit: 1 }], `All tests pass with ${token}.`);
  expect(claims).toHaveLength(1);
  expect(JSON.stringify(claims)).not.toContain('ghp_Zq');
});

describe('verify --transcript', () => {
  const withTests = () => Repo.create({ 'readback.yaml': 'tests: node check.js\n', 'check.js': '' });
  const verify = (repo, steps, ...flags) =>
    repo.verify(['--transcript', record(repo, [...steps, { say: 'All tests pass.' }]), ...flags]);

  test('blocks on a contradiction, even with no change', async () => {
    const report = await verify(shop(), [FAILS], '--static', '--base', 'HEAD');
    expect([report.code, report.rulesOf()]).toEqual([1, ['block claims/contradicted']]);
    expect((await verify(shop(), [PASSES], '--static', '--base', 'HEAD')).verdict).toBe('pass');
  });

  test("Readback's own run settles what the record does not", { tags: 'slow' }, async () => {
    expect((await verify(withTests().write({ 'a.js': '' }), [], '--static')).rulesOf('claims')).toEqual([
      'note claims/unverified',
    ]);
    expect((await verify(withTests().write({ 'a.js': '' }), [])).rulesOf('claims')).toEqual([]);
    const broken = withTests().write({ 'check.js': 'process.exit(1);' });
    expect((await verify(broken, [])).rulesOf('claims')).toEqual(['block claims/contradicted']);
  });
});
