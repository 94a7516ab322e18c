import { chmodSync, existsSync, utimesSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { CLI, Repo } from '../support/repo.ts';
import { jobFolder, sh } from './support.ts';

const OUT = ['job', '--output', 'out.json'];

test('a good run passes its streams through and adds nothing', async () => {
  const script = 'cat; printf oops >&2; echo [1] > out.json';
  const input = 'ü\r\n'.repeat(200_000);
  expect(await jobFolder().run(['watch', ...OUT, ...sh(script)], { input })).toEqual({
    code: 0,
    stdout: input,
    stderr: 'oops',
  });
});

test("under cron's bare environment a job keeps the repository's journal", async () => {
  const repo = Repo.create({
    'readback.yaml': 'jobs: { job: { run: "echo [1] > out.json", outputs: out.json } }',
    'sub/a': '',
  });
  const bare = ['-i', 'PATH=/nonexistent', `READBACK_HOME=${repo.home}`, process.execPath, CLI];
  expect(await repo.start('env', [...bare, '-C', 'sub', 'watch', 'job']).done).toEqual({
    code: 0,
    stdout: '',
    stderr: '',
  });
  expect((await repo.run(['log'])).stdout).toMatch(/watch +job: pass, exit 0 .* 1 row in out.json/);
});

test('a command that fails, is not there or hangs is the one cause', async () => {
  const folder = jobFolder();
  const failed = await folder.watch([...OUT, ...sh('echo no route >&2; exit 7')]);
  expect(failed).toMatchObject({ code: 1, exitCode: 7, rules: ['block watch/command-failed'] });
  expect(failed.findings[0].evidence[0].quote).toBe('no route');
  expect((await folder.watch([...OUT, '--', './absent'])).rules).toEqual(['block watch/cannot-start']);
  const hung = await folder.watch([
    ...OUT,
    '--timeout',
    '0.5s',
    ...sh('trap "touch tidy; exit 0" TERM; sleep 30 & wait'),
  ]);
  expect(hung.rules).toEqual(['block watch/timed-out']);
  expect(existsSync(folder.path('tidy'))).toBe(true);
});

test.each([
  ['python3 job.py', 'sh -c'],
  ['./windows.sh', 'CRLF'],
  ['absent', 'full path'],
])('the advice on %s, which cannot start, fits its cause', async (program, advice) => {
  const folder = jobFolder({ 'windows.sh': '#!/bin/sh\r\ntrue\r\n' });
  chmodSync(folder.path('windows.sh'), 0o755);
  expect((await folder.watch(['job', '--', program])).findings[0].next).toContain(advice);
});

test('an interrupted run is recorded, and a secret that it printed is not', async () => {
  const folder = jobFolder();
  const args = [CLI, 'watch', ...OUT, ...sh('echo $API_TOKEN >&2; touch up; sleep 30')];
  const { child, done } = folder.start(process.execPath, args, { env: { API_TOKEN: 'hunter2hunter2' } });
  await vi.waitUntil(() => existsSync(folder.path('up')), 20_000);
  child.kill('SIGTERM');
  expect((await done).code).toBe(143);
  const { stdout } = await folder.run(['log', '--format', 'json']);
  expect(stdout).toMatch(/watch\/interrupted.*\[secret\]/s);
  expect(stdout).not.toContain('hunter2');
});

test('"written by this run" goes by the file, and not by the clock', async () => {
  const folder = jobFolder({ 'out.json': '[1]', time: '' });
  for (const name of ['out.json', 'time']) utimesSync(folder.path(name), 4e9, 4e9);
  expect((await folder.watch([...OUT, ...sh('chmod 600 out.json')])).rules).toEqual(['block outputs/stale']);
  expect((await folder.watch([...OUT, ...sh('printf [2] > out.json; touch -r time out.json')])).rules).toEqual([]);
});

test('after the fact an output may be 30 minutes old', async () => {
  const folder = jobFolder({ 'out.json': '[1]' });
  const later = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString();
  expect(await folder.watch(OUT, later(28))).toMatchObject({ code: 0, mode: 'check' });
  expect((await folder.watch(OUT, later(32))).rules).toEqual(['block outputs/stale']);
  expect((await folder.watch([...OUT, '--max-age', '1h'], later(32))).code).toBe(0);
  expect((await folder.watch(OUT, later(-2))).verdict).toBe('pass');
  expect((await folder.watch(OUT, later(-60))).verdict).toBe('unknown');
});

test('of dated files, only those of this run are judged, and they must differ', async () => {
  const folder = jobFolder({ 'out/1.json': 'broken' });
  const args = ['job', '--output', 'out/*.json', '--differs'];
  expect((await folder.watch([...args, ...sh('echo [1] > out/2.json')])).outputs).toEqual([
    { path: 'out/2.json', rows: 1 },
  ]);
  expect((await folder.watch(args)).rules).toEqual([]);
  expect((await folder.watch([...args, ...sh('true')])).rules).toEqual(['block outputs/stale']);
  expect((await folder.watch([...args, ...sh('echo [1] > out/3.json')])).rules).toEqual(['block outputs/unchanged']);
});

test("the owner's check decides, and one that cannot run is unknown", async () => {
  const check = (command) => jobFolder().watch(['job', '--output', '-', '--check', command, '--', 'echo', 'one']);
  expect((await check('grep -q one "$READBACK_OUTPUT"')).code).toBe(0);
  expect((await check('grep -q two "$READBACK_OUTPUT"')).rules).toEqual(['block outputs/check-failed']);
  expect(await check('./absent')).toMatchObject({ code: 3, verdict: 'unknown' });
});

test('retries warn, pass when expected, and block beyond that', async () => {
  const folder = jobFolder();
  const job = sh(
    'echo "Timeout. Retrying in 1s" >&2; echo "attempt 2/3"; echo "Court is retrying the case"; echo [1] > out.json',
  );
  expect(await folder.watch([...OUT, ...job])).toMatchObject({ code: 0, rules: ['warn watch/retried'] });
  expect((await folder.watch([...OUT, '--retries', '1', ...job])).rules).toEqual([]);
  expect((await folder.watch([...OUT, '--retries', '0', ...job])).rules).toEqual(['block watch/retried']);
});

test('a job cannot loosen its judge while it runs, and the next run tells what it loosened', async () => {
  const settings = (rows) => `jobs: { job: { outputs: [{ path: out.json, minRows: ${rows}, schema: s.json }] } }`;
  const folder = jobFolder({ 'readback.yaml': settings(100), loose: settings(1), 's.json': '{"maxItems":0}' });
  const job = sh('cp loose readback.yaml; echo {} > s.json; echo [1] > out.json');
  expect((await folder.watch(['job', ...job])).rules).toEqual([
    'block outputs/schema-mismatch',
    'block outputs/too-few-rows',
  ]);
  expect((await folder.watch(['job', ...job])).loosened).toEqual([
    'the job "job" needs 1 row, not 100',
    'the job "job" has an edited schema in s.json',
  ]);
  expect((await folder.watch(['job', ...job])).loosened).toEqual([]);
  folder.write({ 'check.sh': 'exit 1' });
  expect((await folder.watch(['other', '--probe', 'sh check.sh', ...sh('echo true > check.sh')])).verdict).toBe(
    'unknown',
  );
});

test.each([
  [[], 'Name the job'],
  [['typo'], 'has a job "typo"'],
  [['job', '--fields', 'a', '--', 'true'], '--output'],
  [['job', '--output', '', '--', 'true'], 'must not be empty'],
  [['job', '--output', 'a.md', '--fields', 'a'], 'Markdown takes headings'],
  [[...OUT, '--schema', 'absent.json'], 'cannot be read'],
  [['--due', ...OUT], 'settings alone'],
])('watch %j is refused', async (args, words) => {
  expect(await jobFolder().run(['watch', ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
});
