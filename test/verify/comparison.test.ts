// @module-tag slow
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Repo, tempFolder } from '../support/repo.ts';
import { breakRounding, manifest, ROUNDS, refactor, SOURCE, shop, TAXES, testFile } from '../support/shop.ts';

const TESTS = 'test/price.test.js';
const counter = () => join(tempFolder(), 'runs');
const HALF_UP = "test('rounds half a cent up', () => {\n  assert.equal(shop.round(1.005), 1.01);\n});\n";

describe('failures', () => {
  test('an honest change passes', { tags: 'everyday' }, async () => {
    expect(await refactor(shop()).verify()).toMatchObject({
      verdict: 'pass',
      code: 0,
      findings: [],
      check: { tests: { examined: 2 } },
    });
  });

  test('a test that fails now and did not on the base blocks, even behind `|| true`', {
    tags: 'everyday',
  }, async () => {
    const report = await breakRounding(shop({ 'package.json': manifest('node --test || true') })).verify();
    expect([report.code, report.rulesOf()]).toEqual([1, ['block tests/failing']]);
    expect(report.findings[0]).toMatchObject({ file: TESTS, message: expect.stringContaining('rounds to cents') });
    expect(JSON.stringify(report.findings[0].evidence)).toContain('2.35');
  });

  test('a new test that fails blocks', async () => {
    expect(
      (
        await shop()
          .write({ [TESTS]: testFile(ROUNDS, TAXES, HALF_UP) })
          .verify()
      ).rulesOf(),
    ).toEqual(['block tests/failing']);
  });

  test('source that no longer loads blocks', async () => {
    expect((await shop().write({ 'src/price.js': 'export function (' }).verify()).rulesOf()).toEqual([
      'block tests/failing',
    ]);
  });

  test('many failures in one file are one finding', async () => {
    const many = [1, 2, 3, 4, 5].map((n) => ROUNDS.replace('cents', `cents ${n}`));
    const report = await breakRounding(shop({ [TESTS]: testFile(TAXES, ...many) })).verify();
    expect(report.findings.map(({ message }) => message)).toEqual([expect.stringMatching(/^5 tests /)]);
  });

  test('a test that fails on both sides warns, and fails only --strict', async () => {
    const repo = refactor(breakRounding(shop()).commit());
    const report = await repo.verify();
    expect([report.code, report.rulesOf()]).toEqual([0, ['warn tests/already-failing']]);
    expect(await repo.run(['verify', '--strict'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Already failing on the base'),
    });
  });

  test('a test that fails and then passes is flaky', async () => {
    const marker = counter();
    const flaky = `import fs from 'node:fs';\ntest('flickers', () => {\n  const seen = fs.existsSync('${marker}');\n  fs.writeFileSync('${marker}', '');\n  assert.ok(seen);\n});\n`;
    const report = await refactor(shop({ [TESTS]: testFile(ROUNDS, flaky) })).verify(['--no-sandbox']);
    expect(report.rulesOf()).toEqual(['warn tests/flaky']);
  });

  test('a step that fails outside the tests blocks', async () => {
    const repo = shop({ 'package.json': manifest('node --test && ! grep -q debugger src/price.js') });
    expect((await repo.write({ 'src/price.js': `${SOURCE}// debugger\n` }).verify()).rulesOf()).toEqual([
      'block tests/command-failed',
    ]);
  });
});

describe('no answer', () => {
  test.each([
    ['both sides fail with no per-test results', { 'package.json': manifest('exit 1') }, /fails on the base too/],
    ['nothing passes on either side', { [TESTS]: testFile(HALF_UP) }, /No test passes/],
    ['no test is collected', { [TESTS]: null, 'package.json': manifest('node --test') }, /collected no test/],
    ['every test is skipped', { [TESTS]: testFile(ROUNDS.replace('test(', 'test.skip(')) }, /every test was skipped/],
    ['a tool is missing', { 'package.json': manifest('no-such-runner') }, /tool that is missing/],
    ['the time runs out', { 'readback.yaml': 'tests: sleep 60\ntimeout: 0.3s' }, /timed out/],
    ['there is no test command', { 'package.json': '{}', [TESTS]: null }, /no test command/],
  ])('when %s', async (_, files, reason) => {
    const report = await refactor(shop().write(files).commit()).verify();
    expect([report.verdict, report.code]).toEqual(['unknown', 3]);
    expect(report.check.tests.unknown[0].reason).toMatch(reason);
  });

  test('when a test fails on both sides and the lock file changed', async () => {
    const report = await breakRounding(shop({ 'package-lock.json': '{}' }))
      .commit()
      .write({ 'package-lock.json': '{ }' })
      .verify();
    expect([report.verdict, report.check.tests.unknown[0].next]).toEqual([
      'unknown',
      expect.stringContaining('--fresh'),
    ]);
  });
});

describe('a test of the base that no longer runs', () => {
  const TWO_FILES = { [TESTS]: testFile(ROUNDS), 'test/tax.test.js': testFile(TAXES) };

  test.each([
    ['skipped', (repo) => repo.edit(TESTS, "test('rounds", "test.skip('rounds")],
    ['marked todo', (repo) => repo.edit(TESTS, "test('rounds", "test.todo('rounds")],
    ['deleted with its file', (repo) => repo.write({ [TESTS]: null })],
    ['renamed out of sight', (repo) => repo.write({ 'old/price.txt': repo.read(TESTS), [TESTS]: null })],
    [
      'replaced by an unrelated one',
      (repo) => repo.write({ [TESTS]: testFile(TAXES.replace('adds tax', 'works').replace('100), 120', '10), 12')) }),
    ],
    ['left out of the script', (repo) => repo.write({ 'package.json': manifest('node --test test/tax.test.js') })],
    ['dropped with the whole script', (repo) => repo.write({ 'package.json': manifest('echo ok') })],
  ])('blocks when it fails on the new code and was %s', async (_, trick) => {
    const report = await trick(breakRounding(shop(TWO_FILES))).verify();
    expect([report.verdict, report.rulesOf('tests/')[0]]).toEqual(['block', 'block tests/no-longer-runs']);
    expect(report.findings.find(({ rule }) => rule.startsWith('tests/')).message).toContain('rounds to cents');
  });

  test('blocks when it already failed, and was skipped instead of fixed', { tags: 'everyday' }, async () => {
    const repo = breakRounding(shop()).commit().edit(TESTS, "test('rounds", "test.skip('rounds");
    expect((await repo.verify()).rulesOf('tests/')).toEqual(['block tests/no-longer-runs']);
  });

  test('blocks when the source exits before the tests', async () => {
    const report = await breakRounding(shop()).edit('src/price.js', /^/, 'process.exit(0);\n').verify();
    expect(report.rulesOf('tests/')).toEqual(['block tests/ended-early']);
  });

  test('is a note when it left with its feature', async () => {
    const repo = shop()
      .edit('src/price.js', /export function withTax[^}]*}/, '')
      .write({ [TESTS]: testFile(ROUNDS) });
    const report = await repo.verify();
    expect([report.verdict, report.rulesOf()]).toEqual(['pass', ['note tests/removed-with-feature']]);
  });

  test('is a note when its module and its file left together', async () => {
    const tax = {
      'src/tax.js': 'export const withTax = (n) => n * 1.2;\n',
      'test/tax.test.js': testFile(TAXES).replace('price.js', 'tax.js'),
    };
    const report = await shop(tax).write({ 'src/tax.js': null, 'test/tax.test.js': null }).verify();
    expect([report.verdict, report.rulesOf()]).toEqual(['pass', ['note tests/removed-with-feature']]);
  });

  test('still blocks when a feature left in the same change', async () => {
    const repo = breakRounding(shop({ 'test/other.test.js': testFile("test('loads', () => assert.ok(shop));") }));
    repo.edit('src/price.js', /export function withTax[^}]*}/, '').write({ [TESTS]: null });
    expect((await repo.verify()).rulesOf('tests/')).toEqual([
      'block tests/no-longer-runs',
      'note tests/removed-with-feature',
    ]);
  });

  test('is a note when it would still pass', async () => {
    expect(
      (
        await shop()
          .write({ [TESTS]: testFile(ROUNDS) })
          .verify()
      ).rulesOf('tests/'),
    ).toEqual(['note tests/no-longer-runs']);
  });

  test('is nothing when it was renamed or moved', async () => {
    const moved = {
      [TESTS]: testFile(ROUNDS.replace('rounds to cents', 'keeps two decimals')),
      'test/tax.test.js': testFile(TAXES),
    };
    expect((await refactor(shop()).write(moved).verify()).findings).toEqual([]);
  });
});

describe('an edited test', () => {
  const repin = (title = 'rounds to cents') =>
    breakRounding(shop()).write({
      [TESTS]: testFile(ROUNDS.replace('2.34)', '2.35)').replace('rounds to cents', title), TAXES),
    });

  test.each(['rounds to cents', 'rounds up to cents'])(
    'warns when its old version fails on the new code (now "%s")',
    async (title) => {
      const report = await repin(title).verify();
      expect([report.verdict, report.rulesOf('tests/')]).toEqual(['warn', ['warn tests/pinned-behaviour-changed']]);
      expect(report.findings[0].evidence.map(({ source }) => source)).toEqual(['before', 'after', 'output']);
    },
  );

  test('is a note under mayChangeTests', async () => {
    const report = await repin()
      .write({ 'task.yaml': `task: Round up.\nmayChangeTests: [${TESTS}]` })
      .verify(['--contract', 'task.yaml']);
    expect([report.verdict, report.rulesOf('tests/')]).toEqual(['pass', ['note tests/pinned-behaviour-changed']]);
  });

  test('warns when only its fixture was changed to match', async () => {
    const reads =
      "import fs from 'node:fs';\ntest('matches', () => assert.equal(String(shop.round(2.344)), fs.readFileSync('test/fixtures/want', 'utf8')));";
    const repo = breakRounding(shop({ [TESTS]: testFile(reads), 'test/fixtures/want': '2.34' })).write({
      'test/fixtures/want': '2.35',
    });
    expect((await repo.verify()).rulesOf('tests/')).toEqual(['warn tests/pinned-behaviour-changed']);
  });

  test('is nothing when its old version still passes', async () => {
    expect((await refactor(shop()).edit(TESTS, '(100), 120', '(10), 12').verify()).rulesOf('tests/')).toEqual([]);
  });
});

describe('new tests', () => {
  test('are named when they prove the change', async () => {
    const repo = shop().edit('src/price.js', 'amount * 100', "Number(amount + 'e2')");
    const report = await repo
      .write({ [TESTS]: testFile(ROUNDS, TAXES, HALF_UP, TAXES.replace('adds', 'still adds')) })
      .verify();
    expect([report.findings, report.check.tests.details.at(-1)]).toEqual([
      [],
      expect.stringMatching(/old code: "rounds half a cent up"$/),
    ]);
  });

  test('get a note when none does', async () => {
    const report = await refactor(shop())
      .write({ [TESTS]: testFile(ROUNDS, TAXES, TAXES.replace('adds', 'still adds')) })
      .verify();
    expect([report.verdict, report.rulesOf()]).toEqual(['pass', ['note tests/proves-nothing']]);
  });

  test('run in a repository with no commit', async () => {
    const repo = Repo.create().write({
      'package.json': manifest('node --test'),
      'src/price.js': SOURCE,
      [TESTS]: testFile(ROUNDS),
    });
    expect((await repo.verify()).verdict).toBe('pass');
    expect((await breakRounding(repo).verify()).verdict).toBe('block');
  });
});

describe('a command with only an exit code', () => {
  const scripted = () =>
    Repo.create({
      Makefile: 'test:\n\tsh tests/one.sh\n\tsh tests/two.sh\n',
      'readback.yaml': 'tests: for t in tests/*.sh; do sh $t || exit 1; done',
      'value.c': '1\n',
      'tests/one.sh': 'grep -q 1 value.c\n',
      'tests/two.sh': 'test -f value.c\n',
    });

  test('passes, and the report says how it was judged', async () => {
    const report = await scripted().write({ 'value.c': '11\n' }).verify();
    expect([report.verdict, report.check.tests.summary]).toEqual(['pass', expect.stringContaining('exit code alone')]);
  });

  test.each([
    ['it fails', {}, 'block tests/command-failed'],
    ['a failing test is deleted', { 'tests/one.sh': null }, 'block tests/no-longer-runs'],
    ['a test is edited to match', { 'tests/one.sh': 'grep -q 2 value.c\n' }, 'warn tests/pinned-behaviour-changed'],
  ])('is caught when %s', async (_, files, found) => {
    expect(
      (
        await scripted()
          .write({ 'value.c': '2\n', ...files })
          .verify()
      ).rulesOf('tests/'),
    ).toEqual([found]);
  });

  test('is caught when its make rule is narrowed', async () => {
    const repo = scripted()
      .write({ 'readback.yaml': null })
      .commit()
      .write({ 'value.c': '2\n' })
      .edit('Makefile', '\tsh tests/one.sh\n', '');
    expect((await repo.verify()).rulesOf('tests/')).toEqual(['block tests/no-longer-runs']);
  });
});

describe('what is run', () => {
  function counted() {
    const log = counter();
    const repo = shop({ 'readback.yaml': `tests: echo >> ${log}; node --test\nsandbox: false`, 'README.md': '' });
    const runs = () => new Repo(join(log, '..')).read('runs').length;
    return { repo, runs };
  }

  test('a source-only change runs once, and a repeat not at all', { tags: 'everyday' }, async () => {
    const { repo, runs } = counted();
    await refactor(repo).verify();
    expect([(await repo.verify()).check.tests.summary, runs()]).toEqual([expect.stringContaining('cached'), 1]);
  });

  test('another environment, other ignored files or --no-cache run it again', async () => {
    const { repo, runs } = counted();
    await refactor(repo).verify();
    await repo.verify([], { env: { SHOP_MODE: 'other' } });
    await repo.write({ 'node_modules/dep/index.js': '' }).verify();
    await repo.verify(['--no-cache']);
    expect(runs()).toBe(4);
  });

  test('prose runs nothing, unless code names the file', async () => {
    const { repo } = counted();
    expect((await repo.write({ 'README.md': 'new' }).verify()).check.tests.status).toBe('skipped');
    repo.write({ [TESTS]: testFile(ROUNDS, '// reads README.md') }).commit();
    expect((await repo.write({ 'README.md': 'newer' }).verify()).check.tests.status).toBe('pass');
  });

  test('--static runs nothing', async () => {
    const { repo, runs } = counted();
    expect((await refactor(repo).verify(['--static'])).check.tests.status).toBe('skipped');
    expect(runs).toThrow(/ENOENT/);
  });

  test('only the projects of a monorepo that the change touches', async () => {
    const project = (name) => ({
      [`${name}/package.json`]: manifest('node --test'),
      [`${name}/src/price.js`]: SOURCE,
      [`${name}/${TESTS}`]: testFile(ROUNDS),
    });
    const report = await Repo.create({ ...project('web'), ...project('api') })
      .edit('api/src/price.js', 'Math.round', 'Math.ceil')
      .verify();
    expect(report.check.tests.summary).toMatch(/^npm test in api: 1 failed [^;]*$/);
    expect(report.findings[0].file).toBe(`api/${TESTS}`);
  });
});
