// @module-tag slow
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { CLI } from '../support/repo.ts';
import { DONE, delegate, HALVE, isAlive } from './delegate.ts';

const WAIT = { timeout: 30_000 };
const LINGER = ['sleep 600 & echo $! > $NOTES/pid', 'wait'];

/** Runs Readback with a git that kills it right after the first command that has this word. */
async function killedAfter({ repo, notes }, word, args) {
  const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const shim = join(notes, 'git');
  writeFileSync(
    shim,
    `#!/bin/sh\ncase " $* " in *" ${word} "*) ${real} "$@"; kill -9 $PPID; exit 1;; esac\nexec ${real} "$@"\n`,
  );
  chmodSync(shim, 0o755);
  expect((await repo.run(['run', ...args], { env: { PATH: `${notes}:${process.env.PATH}` } })).code).toBe(null);
}

test('killed at one point after another, a run starts its worker once and merges once', async () => {
  const setting = delegate([[HALVE, DONE]]);
  const { run, file, approveAside: approve, starts, commits, repo } = setting;
  await killedAfter(setting, 'worktree', [file]);
  expect((await run('--list')).status).toBe('interrupted');
  for (const word of ['write-tree', 'update-ref']) await killedAfter(setting, word, ['--resume']);
  const { approval } = await run('--resume');
  await approve(approval.code);
  repo.write({ 'README.md': 'Moved on.\n' }).commit();
  for (const word of ['merge-tree', '--ff-only']) await killedAfter(setting, word, ['--resume']);
  expect((await run('--cancel', (await run('--list')).id)).stderr).toContain('merged already');
  expect(await run('--resume')).toMatchObject({ code: 0, status: 'merged' });
  expect([starts(), commits(), repo.git('status', '--porcelain')]).toEqual([1, 3, '']);
});

test('killed while its worker works, a run leaves no worker behind and keeps the work so far', async () => {
  const { repo, run, file, note } = delegate([[HALVE, ...LINGER], [DONE]]);
  const { child, done } = repo.start(process.execPath, [CLI, 'run', file]);
  await vi.waitFor(() => expect(note('pid')).not.toBe(''), WAIT);
  expect(await run('--resume')).toMatchObject({ code: 3, status: 'running' });
  child.kill('SIGKILL');
  await done;
  expect(await run('--resume')).toMatchObject({ code: 0, status: 'verified' });
  expect(isAlive(note('pid').trim())).toBe(false);
});

test('a run is cancelled from another terminal, and its work stays until it is cleaned', async () => {
  const { repo, run, file, note } = delegate([[HALVE, ...LINGER]]);
  const running = run(file);
  await vi.waitFor(() => expect(note('pid')).not.toBe(''), WAIT);
  const { id, worktree } = await run('--list');
  expect((await run('--clean')).runs).toEqual([]);
  expect(await run('--cancel', id)).toMatchObject({ code: 0, status: 'cancelled' });
  expect(await running).toMatchObject({ code: 1, status: 'cancelled' });
  expect([isAlive(note('pid').trim()), existsSync(worktree)]).toEqual([false, true]);
  await run('--clean');
  expect([existsSync(worktree), repo.git('worktree', 'list').split('\n').length]).toEqual([false, 1]);
});

test('a yes does not outlive a cancel', { tags: 'everyday' }, async () => {
  const { run, file, approveAside: approve, commits } = delegate([[HALVE, DONE]]);
  const { id, approval } = await run(file);
  await approve(approval.code);
  await run('--cancel', id);
  expect([(await run('--resume', id)).status, commits()]).toEqual(['cancelled', 1]);
});
