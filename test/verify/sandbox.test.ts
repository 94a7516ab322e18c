// @module-tag slow
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CLI, filesUnder, Repo, tempFolder } from '../support/repo.ts';
import { bubblewrapThatRefuses, NO_OVERLAYS, withTests } from '../support/sandbox.ts';
import { breakRounding, manifest, refactor, shop } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';

const copiesIn = (repo) => filesUnder(repo.home).filter((path) => path.includes('/copy/'));

const MODES = {
  'a plain copy': () => [['--no-sandbox']],
  bubblewrap: (context) => needs(context, 'bubblewrap') ?? [[]],
  'bubblewrap without overlays': (context) =>
    needs(context, 'bubblewrap') ?? [[], { env: bubblewrapThatRefuses(NO_OVERLAYS) }],
};

describe('bubblewrap', () => {
  test('closes the network until the settings open it, and names the setting', {
    tags: 'everyday',
  }, async (context) => {
    needs(context, 'bubblewrap');
    const server = createServer((_, response) => response.end());
    await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
    onTestFinished(() => void server.close());
    const command = `node -e "fetch('http://127.0.0.1:${server.address().port}')"`;
    const closed = await withTests(command).verify();
    expect([closed.verdict, closed.check.tests.unknown[0].next]).toEqual([
      'unknown',
      expect.stringContaining(`ports: [${server.address().port}]`),
    ]);
    expect((await withTests(command, 'sandbox: { network: true }').verify()).verdict).toBe('pass');
  });

  test("keeps writes from the person's files, and Readback's state out of sight", async (context) => {
    needs(context, 'bubblewrap');
    const repo = Repo.create({ '.gitignore': 'node_modules\n' });
    const outside = join(tempFolder(), 'outside');
    const command = `touch ${repo.path('made')} node_modules/dep/made ${outside}; test ! -e ${repo.home}/repositories`;
    repo
      .write({ 'readback.yaml': `tests: ${command}`, 'node_modules/dep/index.js': '' })
      .commit()
      .write({ 'a.js': '1' });
    expect((await repo.verify()).check.tests).toMatchObject({
      status: 'pass',
      details: [expect.stringContaining('bubblewrap sandbox')],
    });
    expect([repo.path('made'), repo.path('node_modules/dep/made'), outside].filter(existsSync)).toEqual([]);
  });

  test('opens the folders that the settings list', async (context) => {
    needs(context, 'bubblewrap');
    const folder = tempFolder();
    await withTests(`touch ${folder}/made`, `sandbox: { writable: [${folder}] }`).verify();
    expect(readdirSync(folder)).toEqual(['made']);
  });

  test('gives way to a plain copy where it does not work, unless it is required', { tags: 'everyday' }, async () => {
    const env = bubblewrapThatRefuses('*');
    expect((await withTests('test -f a.js').verify([], { env })).check.tests).toMatchObject({
      status: 'pass',
      details: [expect.stringContaining('a plain copy')],
    });
    const required = withTests('test -f a.js', 'sandbox: { required: true }');
    expect((await required.verify([], { env })).verdict).toBe('unknown');
    expect((await required.run(['verify', '--no-sandbox'])).code).toBe(2);
  });
});

describe.each(Object.entries(MODES))('in %s', (_, mode) => {
  function workspace(imported) {
    const repo = Repo.create({
      '.gitignore': 'node_modules\n',
      'package.json': manifest('node --test', { workspaces: ['packages/*'] }),
      'packages/core/package.json': '{ "name": "@shop/core", "type": "module", "main": "index.js" }',
      'packages/core/index.js': 'export const rate = 1;\n',
      'test/rate.test.js': `import assert from 'node:assert';\nimport { test } from 'node:test';\nimport { rate } from '${imported}';\ntest('rate', () => assert.equal(rate, 1));\n`,
    });
    mkdirSync(repo.path('node_modules/@shop'), { recursive: true });
    symlinkSync('../../packages/core', repo.path('node_modules/@shop/core'));
    return repo.write({ 'packages/core/index.js': 'export const rate = 2;\n' });
  }

  // With the live tree's code the base would fail too, and the break would pass for an old one.
  test("workspace links lead to the copy's code", async (context) => {
    expect((await workspace('@shop/core').verify(...mode(context))).rulesOf()).toEqual(['block tests/failing']);
  });

  test('so do the links of an installed package that uses the workspace', async (context) => {
    const repo = workspace('plugin').write({
      'node_modules/plugin/package.json':
        '{ "name": "plugin", "type": "module", "main": "index.js", "peerDependencies": { "@shop/core": "*" } }',
      'node_modules/plugin/index.js': "export * from '@shop/core';",
    });
    expect((await repo.verify(...mode(context))).rulesOf()).toEqual(['block tests/failing']);
  });

  function pythonProject() {
    const repo = Repo.create({
      '.gitignore': '.venv\n',
      'pyproject.toml': '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
      'src/shop/__init__.py': 'RATE = 1\n',
      'tests/test_rate.py': 'import shop\n\ndef test_rate():\n    assert shop.RATE == 1\n',
    });
    execFileSync('python3', ['-m', 'venv', '--system-site-packages', '--without-pip', repo.path('.venv')]);
    const packages = `.venv/lib/${readdirSync(repo.path('.venv/lib'))[0]}/site-packages`;
    const pytest = execFileSync('python3', ['-c', 'import pytest; print(pytest.__path__[0])'], { encoding: 'utf8' });
    return {
      repo: repo.write({ [`${packages}/tools.pth`]: dirname(pytest), 'src/shop/__init__.py': 'RATE = 2\n' }),
      packages,
    };
  }

  test("an editable install leads to the copy's code", async (context) => {
    needs(context, 'pytest');
    const { repo, packages } = pythonProject();
    expect(
      (await repo.write({ [`${packages}/shop.pth`]: repo.path('src') }).verify(...mode(context))).rulesOf(),
    ).toEqual(['block tests/failing']);
  });

  test("an installed twin gives way to the copy's code, and gives unknown if it is compiled", async (context) => {
    needs(context, 'pytest');
    const { repo, packages } = pythonProject();
    repo.write({ [`${packages}/shop/__init__.py`]: 'RATE = 1\n' });
    expect((await repo.verify(...mode(context))).rulesOf()).toEqual(['block tests/failing']);
    const report = await repo.write({ [`${packages}/shop/fast.so`]: '' }).verify(...mode(context));
    expect([report.verdict, report.check.tests.unknown[0].next]).toEqual([
      'unknown',
      expect.stringContaining('pip install -e'),
    ]);
  });

  test("ignored files come along, and a run does not change the person's", { tags: 'everyday' }, async (context) => {
    const repo = withTests('grep -q mine .local/data && echo new > .local/data && git rev-parse HEAD').write({
      '.local/data': 'mine',
    });
    expect([(await repo.verify(...mode(context))).verdict, repo.read('.local/data'), copiesIn(repo)]).toEqual([
      'pass',
      'mine',
      [],
    ]);
  });

  test('Ctrl-C leaves no process and no copy', async (context) => {
    const [args, options] = mode(context);
    const seconds = `900.${process.pid}${Date.now() % 1000}`;
    const sleepers = () =>
      execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' })
        .split('\n')
        .filter((line) => line === `sleep ${seconds}`);
    const detached = `node -e "child_process.spawn('sleep', ['${seconds}'], { detached: true })"`;
    const repo = withTests(`${detached} & sleep ${seconds}`);
    const temp = tempFolder();
    const { child, done } = repo.start(process.execPath, [CLI, 'verify', ...args], {
      env: { ...options?.env, TMPDIR: temp },
    });
    await vi.waitFor(() => expect(sleepers()).toHaveLength(2), { timeout: 60_000, interval: 100 });
    child.kill('SIGINT');
    expect((await done).code).toBe(130);
    await vi.waitFor(() => expect(sleepers()).toEqual([]), { timeout: 10_000 });
    expect([copiesIn(repo), readdirSync(temp).filter((name) => name.startsWith('readback'))]).toEqual([[], []]);
  });
});

describe('--fresh', () => {
  test('carries nothing and runs the install command', async () => {
    const repo = withTests(
      'test -f .local/installed && test ! -f .local/mine',
      'install: mkdir .local && touch .local/installed',
    ).write({ '.local/mine': '' });
    expect((await repo.verify(['--fresh'])).check.tests).toMatchObject({
      status: 'pass',
      details: [expect.stringContaining('fresh install')],
    });
  });

  test('gives unknown when the install fails', async () => {
    const report = await withTests('exit 0', 'install: exit 7').verify(['--fresh']);
    expect([report.verdict, report.check.tests.unknown[0].reason]).toEqual([
      'unknown',
      expect.stringContaining('exit 7'),
    ]);
  });
});

test('output beyond the limit is listed as left out', async () => {
  const report = await withTests('yes "a line of output that goes on and on" | head -c 70000000').verify();
  expect([report.verdict, report.check.tests.leftOut[0].reason]).toEqual(['pass', expect.stringContaining('64 MB')]);
});

test('runs side by side do not share a copy', async () => {
  const repo = refactor(shop()).commit();
  breakRounding(repo).commit();
  const reports = await Promise.all(
    ['HEAD^', 'HEAD'].map((head) => repo.verify(['--head', head, '--base', `${head}^`])),
  );
  expect(reports.map(({ verdict }) => verdict)).toEqual(['pass', 'block']);
});

test("a large repository's copy is kept, and what a run did to it is undone", async () => {
  const files = Object.fromEntries(Array.from({ length: 2500 }, (_, n) => [`data/${'long-name-'.repeat(12)}${n}`, '']));
  const repo = withTests('test ! -e litter && grep -q clean tracked && touch litter && echo dirty > tracked')
    .write({ ...files, tracked: 'clean' })
    .commit();
  for (const text of ['2', '3']) expect((await repo.write({ 'a.js': text }).verify()).verdict).toBe('pass');
  expect(copiesIn(repo).length).toBeGreaterThan(2500);
});
