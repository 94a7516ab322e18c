// @module-tag slow
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive } from '../run/delegate.ts';
import { CLI, filesUnder, tempFolder } from '../support/repo.ts';
import { refactor, shop, testFile } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';

test("a test's daemon ends with the run in a plain copy", async () => {
  const pidFile = join(tempFolder(), 'pid');
  const daemon = `const child = (await import('node:child_process')).spawn('sleep', ['60'], { detached: true, stdio: 'ignore' });
    child.unref();
    (await import('node:fs')).writeFileSync('${pidFile}', String(child.pid));`;
  await refactor(shop({ 'test/daemon.test.js': testFile(daemon) })).verify(['--no-sandbox']);
  expect(isAlive(readFileSync(pidFile, 'utf8'))).toBe(false);
});

test("the temporary folders of a killed run go, and others' stay", async () => {
  const TMPDIR = tempFolder();
  const [old, fresh, foreign] = ['readback-index-4194000-aaaaaa', 'readback-index-4194000-bbbbbb', 'readback-notes'];
  for (const name of [old, fresh, foreign]) mkdirSync(join(TMPDIR, name));
  for (const name of [old, foreign]) utimesSync(join(TMPDIR, name), 1, 1);
  await refactor(shop()).verify(['--static'], { env: { TMPDIR } });
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith('readback'))).toEqual([fresh, foreign]);
});

test('a journal that was emptied is not intact', async () => {
  const repo = refactor(shop());
  await repo.verify(['--static']);
  expect((await repo.run(['log', '--check'])).code).toBe(0);
  writeFileSync(
    filesUnder(repo.home).find((path) => path.endsWith('journal.sqlite')),
    '',
  );
  expect((await repo.run(['log', '--check'])).code).toBe(1);
});

test('a full disk is named', async (context) => {
  needs(context, 'bubblewrap');
  const repo = refactor(shop());
  if (!existsSync(repo.home)) mkdirSync(repo.home);
  const script = `cat /dev/zero > ${repo.home}/fill 2>/dev/null; ${process.execPath} ${CLI} verify`;
  const small = ['--dev-bind', '/', '/', '--size', '400000', '--tmpfs', repo.home];
  const { code, stderr } = await repo.start('bwrap', [...small, 'sh', '-c', script]).done;
  expect([code, stderr]).toEqual([2, expect.stringMatching(/disk .*is full/)]);
});

test.for(['\r', '\u2028'])('settings whose lines end in %j are refused, not read as a comment', async (end) => {
  const repo = refactor(shop({ 'readback.yaml': `# Ours${end}tests: "false"${end}` }));
  expect((await repo.run(['verify', '--static'])).stderr).toContain('Save the file with LF or CRLF');
});
