// @module-tag slow
import { chmodSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { filesUnder, Repo, tempFolder } from '../support/repo.ts';

const look = (repo, args = [], options?) => repo.verify(['--static', ...args], options);
const changed = (repo, { base, tree }) =>
  repo.git('-c', 'core.quotePath=false', 'diff', '--name-status', '-M', base, tree).split('\n');

function cloneOf(origin, ...flags) {
  const clone = new Repo(join(tempFolder(), 'clone'), origin.home);
  origin.git('clone', ...flags, `file://${origin.root}`, clone.root);
  return clone;
}

describe('the snapshot', () => {
  test('holds committed, staged, unstaged and untracked work, and touches nothing', { tags: 'everyday' }, async () => {
    const repo = Repo.create({ a: '1', b: '1', c: '1', '.gitignore': 'ignored\n' });
    repo.git('switch', '-c', 'work');
    repo.write({ a: '2' }).commit().write({ b: '2' }).git('add', 'b');
    repo.write({ c: '2', d: '2', ignored: '2', 'node_modules/x/index.js': '' });
    const state = () =>
      filesUnder(repo.root)
        .filter((path) => !path.includes('.git/objects/'))
        .map((path) => [path, readFileSync(path, 'latin1')]);
    const before = state();
    const report = await look(repo);
    expect(state()).toEqual(before);
    expect(changed(repo, report)).toEqual(['M\ta', 'M\tb', 'M\tc', 'A\td']);
  });

  test('takes renames, binary files, symlinks, modes and any file name, from a subfolder', {
    tags: 'everyday',
  }, async () => {
    const repo = Repo.create({ 'old.txt': 'the same text\n'.repeat(9), 'sub/run.sh': 'x', swap: 'a file' });
    repo
      .write({
        'new.txt': repo.read('old.txt'),
        'old.txt': null,
        'logo.png': Buffer.from([0, 1, 2]),
        '가격 é.txt': 'x',
        swap: null,
      })
      .write({ 'swap/inner': 'b' });
    symlinkSync('/etc/hostname', repo.path('link'));
    chmodSync(repo.path('sub/run.sh'), 0o755);
    const report = await look(repo, [], { cwd: repo.path('sub') });
    expect(changed(repo, report)).toEqual([
      'A\tlink',
      'A\tlogo.png',
      'R100\told.txt\tnew.txt',
      'M\tsub/run.sh',
      'D\tswap',
      'A\tswap/inner',
      'A\t가격 é.txt',
    ]);
    expect(report.check.secrets.leftOut).toEqual([{ item: 'logo.png', reason: expect.stringContaining('binary') }]);
  });

  test.runIf(process.platform === 'linux')('takes a file whose name is not UTF-8', async () => {
    const repo = Repo.create({ a: '1' });
    writeFileSync(Buffer.concat([Buffer.from(`${repo.root}/caf`), Buffer.from([0xe9])]), 'x');
    const report = await look(repo);
    expect([report.verdict, report.check.change.examined]).toEqual(['pass', 1]);
  });

  test.each(['--assume-unchanged', '--skip-worktree'])('sees an edit and a deletion hidden by %s', async (flag) => {
    const repo = Repo.create({ a: '1', b: '1' });
    repo.git('update-index', flag, 'a', 'b');
    const report = await look(repo.write({ a: '2', b: null }));
    expect(changed(repo, report)).toEqual(['M\ta', 'D\tb']);
    expect(repo.git('status', '--short')).toBe('');
  });

  test('does not take files outside a sparse checkout for deletions', async () => {
    const repo = Repo.create({ 'in/a': '1', 'out/b': '1' });
    repo.git('sparse-checkout', 'set', '--sparse-index', 'in');
    expect(changed(repo, await look(repo.write({ 'in/a': '2' })))).toEqual(['M\tin/a']);
  });

  test('lists what its limits exclude', async () => {
    const repo = Repo.create({ a: '1' }).write({
      'dump.bin': '',
      'big.txt': 'x'.repeat(6 * 2 ** 20),
      'other/file': '',
    });
    truncateSync(repo.path('dump.bin'), 101 * 2 ** 20);
    repo.git('init', 'other');
    const { check } = await look(repo);
    expect(check.change.leftOut.map(({ item }) => item)).toEqual(['dump.bin', 'other/']);
    expect(check.secrets.leftOut).toEqual([{ item: 'big.txt', reason: 'larger than 5 MB' }]);
  });

  test('runs with submodules filled in, and has no answer while one holds uncommitted work', async () => {
    const library = Repo.create({ 'value.txt': 'one' });
    const repo = Repo.create({ 'readback.yaml': 'tests: grep -q one lib/value.txt' });
    repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'lib');
    repo.commit().write({ 'a.js': '1' });
    expect((await repo.verify()).verdict).toBe('pass');
    const dirty = await repo.write({ 'lib/value.txt': 'two' }).verify();
    expect([dirty.verdict, dirty.check.change.leftOut[0].item]).toEqual(['unknown', 'lib']);
  });

  test('gives unknown when the tree moves during the run', async () => {
    const repo = Repo.create();
    repo
      .write({ 'readback.yaml': `tests: echo moved > ${repo.path('a.js')}` })
      .commit()
      .write({ 'a.js': '1' });
    const report = await repo.verify(['--no-sandbox']);
    expect([report.verdict, report.code]).toEqual(['unknown', 3]);
    expect(report.check.change.unknown[0].reason).toContain('Files changed while');
  });

  test('works with SHA-256 object ids', async () => {
    const repo = Repo.create({ 'readback.yaml': 'tests: git cat-file -e HEAD && test -f a.js' }, [
      '--object-format=sha256',
    ]);
    const report = await repo.write({ 'a.js': '1' }).verify();
    expect([report.verdict, report.tree.length]).toEqual(['pass', 64]);
  });
});

describe('the base', () => {
  test('is the merge base with the default branch, also when that branch is named', { tags: 'everyday' }, async () => {
    const repo = Repo.create({ a: '1' });
    const fork = repo.git('rev-parse', 'HEAD');
    repo.write({ later: '1' }).commit().git('switch', '-c', 'work', fork);
    repo.write({ a: '2' }).commit();
    expect(await look(repo)).toMatchObject({ base: fork, baseReason: 'the merge base with the default branch, main' });
    expect(await look(repo, ['--base', 'main'])).toMatchObject({ base: fork });
  });

  test("on the default branch, is the merge base with its upstream, and follows the remote's default", async () => {
    const origin = Repo.create({ a: '1' });
    origin.git('branch', '-m', 'release');
    const clone = cloneOf(origin).write({ a: '2' }).commit().write({ a: '3' }).commit();
    expect(await look(clone)).toMatchObject({
      base: origin.git('rev-parse', 'HEAD'),
      baseReason: expect.stringContaining('origin/release'),
    });
  });

  test('is HEAD without an upstream, and its parent when nothing else changed', async () => {
    const repo = Repo.create({ a: '1' }).write({ a: '2' }).commit();
    expect(await look(repo)).toMatchObject({
      base: repo.git('rev-parse', 'HEAD^'),
      baseReason: expect.stringContaining('last commit'),
    });
    expect(await look(repo.write({ a: '3' }))).toMatchObject({ base: repo.git('rev-parse', 'HEAD') });
  });

  test('is nothing before the first commit, and for it', async () => {
    const repo = Repo.create();
    expect(await look(repo)).toMatchObject({ verdict: 'unknown', base: null });
    expect(await look(repo.write({ a: '1' }))).toMatchObject({ verdict: 'pass', base: null });
    expect(await look(repo.commit())).toMatchObject({
      verdict: 'pass',
      base: null,
      check: { change: { examined: 1 } },
    });
  });

  test('gives unknown when there is nothing to check', { tags: 'everyday' }, async () => {
    expect(await look(Repo.create({ a: '1' }), ['--base', 'HEAD'])).toMatchObject({ verdict: 'unknown', code: 3 });
  });

  test('gives unknown, and the fix, when a shallow clone lacks it', async () => {
    const origin = Repo.create({ a: '1' }).write({ a: '2' }).commit();
    origin.git('switch', '-c', 'work');
    origin.write({ a: '3' }).commit().commit().git('switch', 'main');
    const clone = cloneOf(origin, '--depth=1', '--no-single-branch');
    for (const branch of ['main', 'work']) {
      clone.git('switch', branch);
      const report = await look(clone);
      expect([report.verdict, report.check.change.unknown[0].next]).toEqual([
        'unknown',
        expect.stringContaining('--unshallow'),
      ]);
    }
    clone.git('switch', 'main');
    expect((await look(clone.write({ a: '4' }))).verdict).toBe('pass');
  });

  test('is found in a linked worktree, which shares the journal', async () => {
    const repo = Repo.create({ a: '1' });
    const linked = new Repo(join(tempFolder(), 'linked'), repo.home);
    repo.git('worktree', 'add', '-b', 'work', linked.root);
    const report = await look(linked.write({ b: '1' }));
    expect(changed(repo, report)).toEqual(['A\tb']);
    expect((await repo.run(['log', '--format', 'json'])).stdout).toContain(report.tree);
  });

  test('can be judged in a bare repository', async () => {
    const bare = cloneOf(Repo.create({ a: '1' }).write({ a: '2' }).commit(), '--bare');
    expect(await look(bare, ['--base', 'main^', '--head', 'main'])).toMatchObject({
      verdict: 'pass',
      tree: bare.git('rev-parse', 'main^{tree}'),
    });
    expect(await bare.run(['verify'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--head') });
  });
});
