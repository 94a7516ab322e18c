// @module-tag slow
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { breakRounding, manifest, ROUNDS, refactor, SOURCE, shop, TAXES, testFile } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';

const TESTS = 'test/price.test.js';
const skipRounding = (repo) => breakRounding(repo).edit(TESTS, "test('rounds", "test.skip('rounds");
const adviceOf = (report) => report.checks.flatMap(({ unknown }) => unknown.map(({ next }) => next)).join('\n');

describe('with an exit code alone', () => {
  const checks = (...tests) =>
    `import assert from 'node:assert';\nimport * as shop from '../src/price.js';\n${tests.join('')}`;
  const plain = () =>
    shop({
      'package.json': manifest(`node --import ./runner.js ${TESTS}`),
      'runner.js': 'globalThis.test = (_, body) => body();',
      [TESTS]: checks(ROUNDS, TAXES),
    });

  test('a removed test whose old version fails blocks, beside an edited one too', { tags: 'everyday' }, async () => {
    const repo = breakRounding(plain()).edit('src/price.js', '1.2', '1.3');
    const report = await repo.write({ [TESTS]: checks(TAXES.replace('120', '130')) }).verify();
    expect(report.rulesOf('tests')).toEqual(['block tests/no-longer-runs']);
    expect(report.findings[0].message).toContain('"rounds to cents"');
  });

  test('a removed test that would still pass does not take the blame for an edited one', async () => {
    const repo = plain().edit('src/price.js', '1.2', '1.3');
    const report = await repo.write({ [TESTS]: checks(TAXES.replace('120', '130')) }).verify();
    expect(report.rulesOf('tests')).toEqual(['warn tests/pinned-behaviour-changed']);
  });

  test('the report names the failing test, and keeps the whole output, masked', async () => {
    const runner = `import { round } from './src/price.js';
console.log('Error: this one is logged on purpose');
if (round(2.344) !== 2.34) console.log('FAIL "rounds to cents" with', process.env.SHOP_TOKEN), (process.exitCode = 1);
for (let n = 0; n < 2000; n++) console.log('part', n, 'is fine');
console.log('Error: this one is logged on purpose');`;
    const repo = breakRounding(shop({ 'readback.yaml': 'tests: node run.js', 'run.js': runner }));
    const report = await repo.verify([], { env: { SHOP_TOKEN: 'sesame-opens-it' } });
    expect(report.findings[0].evidence[0].quote).toMatch(/FAIL "rounds to cents"/);
    const log = readFileSync(report.check.tests.details.join('\n').match(/whole output: (.+)/)[1], 'utf8');
    expect(log).toMatch(/with \[secret\]\npart 0 .*part 1999 /s);
  });
});

describe('a block on the default branch', () => {
  const blocked = async () => {
    const repo = skipRounding(shop()).commit();
    const report = await repo.verify();
    expect(report.verdict).toBe('block');
    return { repo, code: report.findings[0].approval.code };
  };

  test('outlasts a stray file, a later commit and a run that checks less, until it is fixed', async () => {
    const { repo } = await blocked();
    expect((await repo.write({ 'notes.txt': 'x' }).verify()).verdict).toBe('block');
    await refactor(repo).commit().verify(['--static']);
    await repo.verify(['--tests', 'true']);
    expect(await repo.verify()).toMatchObject({
      verdict: 'block',
      baseReason: expect.stringContaining('earlier verdict'),
    });
    repo.edit('src/price.js', 'ceil', 'round').edit(TESTS, 'test.skip', 'test').commit();
    expect((await repo.verify()).verdict).toBe('pass');
    expect((await repo.write({ 'notes.txt': 'y' }).verify(['--static'])).base).toBe(repo.git('rev-parse', 'HEAD'));
  });

  test('ends with its approval', async () => {
    const { repo, code } = await blocked();
    await repo.inTerminal(['approve', code], 'y\n');
    expect((await refactor(repo).commit().verify(['--static'])).base).toBe(repo.git('rev-parse', 'HEAD~1'));
  });

  test('ends when the work is thrown away', async () => {
    const repo = skipRounding(shop());
    expect((await repo.verify()).verdict).toBe('block');
    repo.git('checkout', '.');
    repo.write({ 'a.txt': 'a' }).commit();
    expect((await refactor(repo).verify(['--static'])).base).toBe(repo.git('rev-parse', 'HEAD'));
  });
});

describe('tests that do not run', () => {
  const HALF = "test('halves', () => {\n  assert.equal(shop.half(4), 2);\n});\n";
  const listed = () => shop({ 'package.json': manifest(`node --test ${TESTS}`) });

  test('a new file that the command passes over warns, and one in a folder of its own is a note', async () => {
    const beside = await listed()
      .write({ 'test/half.test.js': testFile(HALF) })
      .verify();
    expect(beside.rulesOf('tests')).toEqual(['warn tests/never-ran']);
    const apart = await listed()
      .write({ 'e2e/half.test.js': testFile(HALF) })
      .verify();
    expect(apart.rulesOf('tests')).toEqual(['note tests/never-ran']);
  });

  test.each([
    ['failed', '{ de: 10, fr: 5 }', 'warn'],
    ['passed', '{ de: 10, fr: 10 }', 'note'],
  ])('one that %s and is no longer generated from the source is reported', async (_, rates, severity) => {
    const table =
      'for (const [land, rate] of Object.entries(shop.RATES)) test("rate of " + land, () => assert.equal(rate, 10));';
    const repo = shop({ 'src/price.js': `${SOURCE}export const RATES = ${rates};\n`, [TESTS]: testFile(table) });
    const report = await repo.edit('src/price.js', /, fr: \d+/, '').verify();
    expect(report.rulesOf('tests')).toEqual([`${severity} tests/no-longer-runs`]);
  });

  test('a stand-in for a known runner is no pass', async (context) => {
    needs(context, 'pytest');
    const repo = Repo.create({
      'pytest.ini': '[pytest]\n',
      'tax.py': 'RATE = 10\n',
      'test_tax.py': 'from tax import RATE\ndef test_rate():\n    assert RATE == 10\n',
    });
    const report = await repo.write({ 'tax.py': 'RATE = 5\n', 'pytest.py': 'print("1 passed")\n' }).verify();
    expect(report.check.tests.status).toBe('unknown');
  });

  test('old failures excuse a change elsewhere, and not one to the code whose tests cannot load', async () => {
    const files = {
      'src/store.js': "import 'a-driver';\nexport const size = 1;\n",
      'test/store.test.js': "import '../src/store.js';\n",
    };
    expect((await refactor(shop(files)).verify()).rulesOf()).toEqual(['warn tests/already-failing']);
    const report = await shop(files).edit('src/store.js', '1', '2').verify();
    expect([report.verdict, adviceOf(report)]).toEqual(['unknown', expect.stringContaining('a-driver is missing')]);
  });
});

describe("a file's role", () => {
  const inFolder = (folder, more = {}) =>
    shop({
      'src/price.js': `export * from '../${folder}/price.js';\n`,
      [`${folder}/price.js`]: SOURCE,
      'package.json': manifest(`node --test ${TESTS}`),
      ...more,
    });

  test.each([['src/backtest'], ['src/testimonials'], ['src/spec'], ['lib/fixtures']])(
    'is that of the product in %s, which the product imports',
    async (folder) => {
      const repo = inFolder(folder).edit(`${folder}/price.js`, 'round(amount *', 'ceil(amount *');
      const report = await repo.write({ [TESTS]: testFile(TAXES) }).verify();
      expect(report.rulesOf('tests')).toEqual(['block tests/no-longer-runs']);
    },
  );

  test.each([['src/test-utils/__tests__/x.test.ts'], ['checks/price.js']])(
    'is that of a test in %s',
    { tags: 'everyday' },
    async (path) => {
      const repo = shop({ [path]: testFile(ROUNDS) }).edit(path, "test('rounds", "test.skip('rounds");
      expect((await repo.verify(['--static'])).rulesOf()).toEqual(['block tamper/test-skipped']);
    },
  );
});

describe('the report', () => {
  test('shows the edit in a long test, and far along a long line', { tags: 'everyday' }, async () => {
    const long = (value) =>
      testFile(
        `test('long', () => {\n${'  shop.round(1);\n'.repeat(30)}  assert.equal(shop.name(), '${'x'.repeat(1500)}-${value}');\n});\n`,
      );
    const repo = shop({ [TESTS]: long('old') }).write({ [TESTS]: long('new') });
    const { stdout } = await repo.run(['verify', '--static']);
    expect(stdout).toMatch(/ - …x+-old.*\n.* \+ …x+-new/);
  });

  test('says that --tests chose the command, and so does the journal', async () => {
    const repo = refactor(shop());
    expect(await repo.verify(['--tests', `node ${TESTS}`])).toMatchObject({
      verdict: 'pass',
      testCommand: `node ${TESTS}`,
    });
    expect((await repo.run(['log'])).stdout).toContain('as given with --tests');
    expect((await repo.run(['verify', '--static', '--tests', 'true'])).code).toBe(2);
  });

  test('does not repeat advice that has been followed', async () => {
    const repo = Repo.create({ 'tax.sh': 'echo 3\n' }).write({ 'tax.sh': 'echo 4\n' });
    expect(adviceOf(await repo.verify())).toContain('Name one');
    expect(adviceOf(await repo.write({ 'readback.yaml': 'tests: sh tax.sh' }).verify())).toMatch(
      /^The change sets `tests`/,
    );
  });

  test.each([
    ["ModuleNotFoundError: No module named 'rates'", /^The output says that rates is missing/],
    ['FileNotFoundError: user not found, and is offline', /^Run `/],
  ])('offers for "%s" only the cause that it shows', async (said, advice) => {
    const repo = refactor(shop({ 'readback.yaml': 'tests: cat said; exit 1', said }));
    expect(adviceOf(await repo.verify())).toMatch(advice);
  });
});
