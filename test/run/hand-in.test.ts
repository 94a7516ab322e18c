// @module-tag slow
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseWorkerReport, pathsMeant } from '../../src/features/run/protocol/worker-report.ts';
import { tempFolder } from '../support/repo.ts';
import { DONE, delegate, HALVE, HIDDEN, report } from './delegate.ts';

test('a secret in the work is masked in the report, quoted or on its own', async () => {
  const [inCode, inWords] = ['Zx8kQ2mV' + 'b7Lp0RtY4uWn', 'Qw7nB3xK' + '9pLm2VcT6yHd'];
  const account = report({
    status: 'done',
    summary: `Set token = "${inWords}" here.`,
    leftovers: [`Rotate ${inCode}.`],
  });
  const { run, file } = delegate([[HALVE, `echo 'const password = "${inCode}";' >> src/price.js`, account]]);
  const { runs, attempts } = await run(file);
  expect(attempts[0].report).toMatchObject({
    summary: 'Set token = "[secret]" here.',
    leftovers: ['Rotate [secret].'],
  });
  expect(JSON.stringify(runs)).not.toContain(inCode);
});

test('a worker may commit, list its files loosely, and list one that it was told to undo', async () => {
  const files = ['price.js (modified)', 'notes.txt'];
  const { run, file } = delegate([
    [HALVE, 'echo x > notes.txt', 'git add -A; git -c user.name=a -c user.email=a@b commit -qm x', DONE],
    ['rm notes.txt', report({ status: 'done', files })],
  ]);
  expect(await run(file, '--attempts', '2')).toMatchObject({ status: 'verified', rules: [] });
});

test.each([
  ['`src/a.js`', ['src/a.js']],
  ['M ./src/a.js:12', ['src/a.js']],
  ['src/a.js, test/b.js', ['src/a.js', 'test/b.js']],
  ['test/a.js', ['test/a.js']],
  ['src/my notes.md', ['src/my notes.md']],
])('the listed file %s', { tags: 'everyday' }, (entry, paths) => {
  expect(pathsMeant([entry], ['src/a.js', 'src/my notes.md'])).toEqual(paths);
});

test.each([
  ['```json\n{"status":"blocked","reason":"No key."}\n```\n', { status: 'blocked', reason: 'No key.' }],
  ['{"status":"blocked","reason":["No key."]}', { status: 'blocked', reason: expect.stringContaining('No key.') }],
  ['{"status":"done","files":[{"path":"a.js","change":"new"}]}', { status: 'done', files: ['a.js'] }],
])('the report %j keeps its meaning', { tags: 'everyday' }, (text, read) => {
  expect(parseWorkerReport(text).report).toMatchObject(read);
});

test('what the commit leaves out of the worktree is on the screen', async () => {
  const { repo, file } = delegate([[HALVE, 'git init -q src/tool; echo a > src/tool/a.js', DONE]]);
  expect((await repo.run(['run', file])).stdout).toMatch(/left out +src\/tool/);
});

test('hidden criteria are refused in another worktree of the repository, and behind a link in it', async () => {
  const { run, file, repo, starts } = delegate([[DONE]], {
    contract: { criteria: [HIDDEN] },
    files: { 'hidden.yaml': JSON.stringify({ criteria: [HIDDEN] }) },
  });
  const linked = join(tempFolder(), 'linked');
  repo.git('worktree', 'add', '--detach', linked);
  symlinkSync(file, repo.path('link.yaml'));
  for (const given of [join(linked, 'hidden.yaml'), 'link.yaml'])
    expect((await run(given)).stderr).toContain('Move it outside');
  expect(starts()).toBe(0);
});

test('--allow is read from the current folder', async () => {
  const { repo, note } = delegate([[HALVE, DONE]]);
  const { code } = await repo.run(['-C', 'src', 'run', '--task', 'Halve.', '--allow', 'price.js', '--attempts', '1']);
  expect(note('brief-1')).toContain('Change only: src/price.js');
  expect(code).toBe(0);
});

test('a project with no test command hears so before the work, and is told that the settings are pinned', async () => {
  const { repo } = delegate([[HALVE, DONE]]);
  repo.git('rm', '-rq', 'package.json', 'test');
  const { code, stdout, stderr } = await repo.commit().run(['run', '--task', 'Halve.']);
  expect(code).toBe(3);
  expect(stderr).toMatch(/test command[\s\S]*Attempt 1: hand/);
  expect(stdout).toContain('keeps the settings and flags that it began with');
});
