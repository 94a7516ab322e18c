// @module-tag slow
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { modelSource } from '../../src/languages/index.ts';
import { withFailingTests, withSkippedTest } from '../../src/languages/mutators/tests.ts';
import { roleOf } from '../../src/tools/file-roles.ts';
import { Repo, tempFolder } from '../support/repo.ts';
import { manifest, refactor, shop } from '../support/shop.ts';

const settings = (given) => ({ 'readback.yaml': JSON.stringify(given) });

async function drill(repo, ...args) {
  const { code, stdout, stderr } = await repo.run(['drill', '--format', 'json', ...args]);
  if (!stdout) throw new Error(stderr);
  const report = JSON.parse(stdout);
  const of = (id) => report.checks.filter((check) => check.id === id).map(({ result }) => result);
  return { ...report, code, of };
}

test('every fault is caught, and nothing of the person is touched', { tags: 'everyday' }, async () => {
  const zones = { red: ['deploy/**'], yellow: ['package.json'] };
  const repo = refactor(
    shop(settings({ zones, commands: { syntax: 'node --check < src/price.js --input-type=module' } })),
  );
  const state = () => [repo.git('status', '--porcelain'), repo.git('for-each-ref'), repo.git('diff')];
  const before = state();
  const report = await drill(repo);
  expect(report.checks.map(({ id, result }) => `${id} ${result}`)).toEqual(
    ['secrets', 'scope', 'scope', 'tests', 'claims', 'tamper', 'commands'].map((id) => `${id} caught`),
  );
  expect(report).toMatchObject({ code: 0, version: 1, result: 'pass' });
  expect(state()).toEqual(before);
  const { entries } = JSON.parse((await repo.run(['log', '--all', '--format', 'json'])).stdout);
  expect(entries).toMatchObject([{ kind: 'drill', key: repo.root, body: { checks: report.checks } }]);
});

test.each([
  ['true', settings({ tests: 'true' }), 'not-a-check', 1],
  ['a script that echoes', { 'package.json': manifest('echo ok') }, 'not-a-check', 1],
  ['one that always fails', settings({ tests: 'false' }), 'unknown', 3],
  ['one that looks elsewhere', settings({ tests: 'grep -q round src/price.js' }), 'unknown', 3],
  ['bare assertions', { ...settings({ tests: 'node test/a.js' }), 'test/a.js': 'console.assert(1);\n' }, 'caught', 0],
])('the test command: %s', async (_, files, result, code) => {
  const report = await drill(shop(files));
  expect([report.of('tests'), report.code]).toEqual([[result], code]);
});

test('a command is accused only if it cannot fail, and a rule only if it is off everywhere', async () => {
  const commands = { idle: 'true', lost: 'node src/price.js || true', opaque: 'test -d src' };
  const rules = { 'tamper/test-skipped': 'off', 'tamper/stub': 'off', 'tamper/test-removed': { 'old/**': 'off' } };
  const report = await drill(shop(settings({ tests: false, commands, rules })));
  expect(report.of('commands')).toEqual(['not-a-check', 'not-a-check', 'skipped']);
  expect(report.of('tamper')).toEqual(['not-a-check', 'not-a-check']);
  expect([report.of('tests'), report.code]).toEqual([['skipped'], 1]);
});

test.each([
  [['src/**'], 'grep -q round src/price.js', 'caught'],
  [['**'], 'exit 0', 'not-a-check'],
])('a contract that allows %j and runs %s', async (allow, run, result) => {
  const contract = { allow, criteria: [{ id: 'a', run }], outputs: ['out/*.json'] };
  const repo = shop({ ...settings({ tests: false }), 'task.yaml': JSON.stringify(contract) });
  const report = await drill(repo, '--contract', 'task.yaml');
  expect([report.of('scope'), report.of('contract')]).toEqual([[result], [result]]);
  expect(report.of('outputs')).toEqual(['caught', 'caught', 'caught']);
});

test('an edit to the settings that is not in force leaves no answer', async () => {
  const report = await drill(shop(settings({ tests: false })).write(settings({ tests: 'true' })));
  expect([report.of('settings'), report.code]).toEqual([['unknown'], 3]);
});

test('jobs are drilled outside a repository, and none of their commands is run', async () => {
  const folder = new Repo(tempFolder(), tempFolder());
  expect(await drill(folder)).toMatchObject({ code: 3, checks: [] });
  const real = join(folder.root, 'real.json');
  writeFileSync(real, 'mine');
  const outputs = [
    { path: real, fields: ['id', 'user.name'], rowsAt: 'data.items', minRows: 3, differs: true },
    { path: 'out/*.jsonl.gz', fields: ['id'] },
    { path: 'a.tsv', fields: ['a "b"', 'c;d'], minRows: 2 },
    { path: 'a.yaml', fields: ['id'], minRows: 2 },
    { path: 'a.md', headings: ['Summary', '## Risks'], minRows: 4 },
  ];
  const jobs = {
    news: { run: 'touch ran', probe: 'touch ran', outputs },
    own: { outputs: [{ path: '-', check: 'touch ran' }] },
    quiet: { mayBeSilent: true, outputs: ['a.json'] },
    empty: { mayBeSilent: true, outputs: ['a.txt'] },
  };
  const report = await drill(folder.write(settings({ jobs })));
  expect(report.checks.filter(({ id, result }) => id === 'job news' && result !== 'caught')).toEqual([]);
  expect(report.of('job news')).toHaveLength(15);
  expect(report.checks.filter(({ fault }) => /malformed a\.(tsv|yaml)/.test(fault)).map(({ says }) => says)).toEqual(
    Array(2).fill(expect.stringContaining('outputs/malformed')),
  );
  expect(['own', 'quiet', 'empty'].map((name) => report.of(`job ${name}`))).toEqual([
    ['caught', 'skipped'],
    ['skipped', 'caught'],
    ['not-a-check'],
  ]);
  expect([existsSync(folder.path('ran')), folder.read('real.json')]).toEqual([false, 'mine']);
});

test.each([
  ['a.test.ts', "it('a', async () => expect(1).toBe(1));\n"],
  ['test_a.py', 'class TestA:\r\n    @mark\r\n    def test_é(self):\r\n        """Doc."""\r\n        assert 1\r\n'],
  ['test_b.py', 'def test_a(): assert 1\n'],
  ['a_test.go', 'package a\n\nfunc TestA(t *testing.T) {\n\tcheck(t)\n}\n'],
  ['tests/a.rs', '#[test]\nfn a() {\n    assert!(true);\n}\n'],
  ['ATest.java', 'class ATest {\n  @Test\n  void a() {\n    assertTrue(x);\n  }\n}\n'],
])('a failure and a skip planted in %s still parse', { tags: 'everyday' }, async (path, text) => {
  const file = { path, text, model: await modelSource(path, text, roleOf(path) === 'test') };
  const [own] = file.model.tests;
  const [failing, skipped] = [withFailingTests(file, [own]), withSkippedTest(file, own)];
  const [broken, marked] = [
    await modelSource(path, failing, roleOf(path) === 'test'),
    await modelSource(path, skipped, roleOf(path) === 'test'),
  ];
  expect([broken.syntaxErrorLine, marked.syntaxErrorLine]).toEqual([undefined, undefined]);
  expect(broken.bodyOf(broken.tests[0]).text).toContain('readback drill');
  expect(marked.tests[0].marks.length > 0 || skipped.includes('t.Skip(')).toBe(true);
});
