// @module-tag slow
import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findOnPath } from '../../src/platform/paths.ts';
import { DONE, delegate, HALVE } from './delegate.ts';

const OLD = { 'src/a.bin': 'old a\n', 'src/gone.bin': 'old\n', 'src/m.bin': 'old m\n', 'src/z.bin': 'old z\n' };
const REWRITE = ['rm src/gone.bin', 'mkdir src/b', 'for f in a b/new m z; do echo new > src/$f.bin; done'];
const GIT = findOnPath('git', process.env.PATH);

/** Approved work in a checkout that also holds an edit of the person's. `atFile` runs when git comes to `m.bin`. */
async function approved() {
  const setting = delegate([[HALVE, ...REWRITE, DONE]], {
    files: { ...OLD, '.gitattributes': '*.bin filter=store\n' },
  });
  const { repo, run, file, notes } = setting;
  const { id } = await run(file);
  repo.write({ '.gitignore': 'mine\n' });
  const atFile = (script) => {
    writeFileSync(join(notes, 'smudge'), `if [ $1 = src/m.bin ]; then ${script}; fi; cat`);
    repo.git('config', 'filter.store.smudge', `exec sh ${notes}/smudge %f`);
  };
  repo.shell('git config filter.store.clean cat; git config filter.store.required true');
  const approve = async () => setting.approveAside((await run('--list')).approval.code);
  return { ...setting, id, atFile, approve, status: () => repo.git('status', '--porcelain', '-uall') };
}

const KILL_BOTH = 'kill -9 $(ps -o ppid= -p $PPID) $PPID';

test('a filter that fails leaves the files as they were, and the next try merges', async () => {
  const { run, atFile, approve, status, repo } = await approved();
  atFile('exit 1');
  await approve();
  const { stdout } = await repo.run(['run', '--resume']);
  expect(stdout.replace(/\s+/g, ' ')).toMatch(
    /stopped partway through the merge into main. Readback put back \d files/,
  );
  expect([status(), existsSync(repo.path('src/b'))]).toEqual(['M .gitignore', false]);
  atFile('true');
  expect(await run('--resume')).toMatchObject({ status: 'merged' });
  expect([status(), repo.read('src/m.bin')]).toEqual(['M .gitignore', 'new\n']);
});

test('after a kill in the middle, cancelling restores the files but for one that the person has edited', async () => {
  const { run, id, atFile, approve, status, repo } = await approved();
  atFile(KILL_BOTH);
  await approve();
  await run('--resume');
  expect(repo.read('src/a.bin')).toBe('new\n');
  repo.write({ 'src/a.bin': 'by hand\n' });
  expect(await run('--cancel', id)).toMatchObject({ status: 'cancelled' });
  expect([status(), repo.read('src/a.bin')]).toEqual(['M .gitignore\n M src/a.bin', 'by hand\n']);
  expect(existsSync(repo.path('.git/index.lock'))).toBe(false);
});

test('killed at each step, in the merge and in its repair, it ends whole', async () => {
  const { run, atFile, approve, status, repo, notes, commits } = await approved();
  const killedAt = async (word, script) => {
    const shim = `#!/bin/sh\ncase " $* " in *" ${word} "*) ${script}; kill -9 $PPID; exit 1;; esac\nexec ${GIT} "$@"\n`;
    writeFileSync(join(notes, 'git'), shim);
    chmodSync(join(notes, 'git'), 0o755);
    const { code } = await repo.run(['run', '--resume'], { env: { PATH: `${notes}:${process.env.PATH}` } });
    expect(code, word).toBe(null);
  };
  atFile(KILL_BOTH);
  await approve();
  await run('--resume');
  atFile('true');
  for (const word of ['diff-tree', 'hash-object', 'diff-index', '--ff-only']) await killedAt(word, 'true');
  // The files and the index are new, and the branch is not.
  await killedAt('--ff-only', `for last; do :; done; ${GIT} update-index --refresh; ${GIT} read-tree -mu HEAD $last`);
  expect(status()).toContain('A  src/b/new.bin');
  await killedAt('reset', 'true');
  expect(await run('--resume')).toMatchObject({ code: 0, status: 'merged' });
  expect([status(), commits(), repo.read('.gitignore')]).toEqual(['M .gitignore', 2, 'mine\n']);
});
