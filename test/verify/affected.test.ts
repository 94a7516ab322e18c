// @module-tag slow
import { describe, expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { affected, JS_RUNNERS, javascriptShop, pythonShop, recorded, suiteFor } from '../support/selection.ts';
import { needs } from '../support/toolchains.ts';

describe.each(JS_RUNNERS)('--affected with %s', (runner) => {
  test('runs the files that executed an edited function, and compares with the last tree tested', async () => {
    const repo = await recorded(javascriptShop(runner));
    const report = await repo.edit('src/shop.js', 'n * RATE', 'RATE * n').verify(['--affected']);
    expect([report.verdict, report.check.tests.summary]).toEqual([
      'pass',
      expect.stringMatching(/1 of 3 tests ran, 1 passed/),
    ]);
    expect(report.check.tests.leftOut).toEqual([
      { item: 'test/ship.test.js (2 tests)', reason: expect.stringMatching(/not run/) },
    ]);
    expect(await affected(repo.edit('src/shop.js', 'n + 5', 'n + 6'))).toBe('block, 2 of 3');
    // What failed runs again, whatever the edit.
    expect(await affected(repo.edit('src/shop.js', 'RATE * n', 'n * RATE * 1'))).toBe('block, 3 of 3');
    expect((await repo.edit('src/shop.js', 'n + 6', '5 + n').verify()).check.tests.summary).toMatch(/: 3 passed/);
  });

  test('runs every file that loads an edited top level, and notices code that no longer parses', async () => {
    const repo = await recorded(javascriptShop(runner));
    expect(await affected(repo.edit('src/shop.js', 'RATE = 2', 'RATE = 3'))).toBe('block, 3 of 3');
    repo.shell('git checkout -q .').edit('src/shop.js', 'return 0;', 'let a; let a;');
    expect(await affected(repo)).toMatch(/^block/);
  });

  test('runs a test that reads edited prose, and one that starts a process', async () => {
    const repo = await recorded(
      javascriptShop(runner, {
        'README.md': 'Tax is 2.\n',
        'src/cli.js': 'console.log(1);\n',
        'test/docs.test.js': suiteFor(runner, { docs: "fs.readFileSync('README.md', 'utf8').includes('2')" }),
        'test/cli.test.js': suiteFor(runner, { cli: "processes.execSync('node src/c' + 'li.js') == 1" }),
      }),
    );
    expect(await affected(repo.write({ 'README.md': 'Tax is 3.\n' }))).toBe('block, 2 of 5');
    expect(await affected(repo.shell('git checkout -q .').write({ 'src/cli.js': 'console.log(2);\n' }))).toBe(
      'block, 1 of 5',
    );
  });
});

describe('--affected runs everything', () => {
  test('with no map, and after a change of data, lock file or environment', async () => {
    const repo = javascriptShop('node:test').edit('src/shop.js', 'n + 5', '5 + n');
    const first = await repo.verify(['--affected']);
    expect(first.check.tests.details.join()).toMatch(/every test ran, since no run .* is on record/);
    expect(await affected(repo.edit('src/shop.js', '5 + n', 'n + 4 + 1'))).toBe('pass, 2 of 3');
    expect(await affected(repo, { env: { SHOP_MODE: 'on' } })).toBe('pass, 3 of 3');
    expect(await affected(repo.write({ 'rates.json': '{}' }))).toBe('pass, 3 of 3');
    expect(await affected(repo.write({ 'package-lock.json': '{}' }))).toBe('pass, 3 of 3');
  });

  test('when tests load what the command builds', async () => {
    const built = suiteFor('node:test', { built: "require('../dist/shop.js').tax(1) === 2" });
    const command = 'mkdir -p dist && cp src/shop.js dist && node --test';
    const repo = await recorded(javascriptShop('node:test', { 'test/built.test.js': built }, command));
    expect(await affected(repo.edit('src/shop.js', 'n * RATE', 'n === 1 ? 0 : n * RATE'))).toBe('block, 2 of 4');
  });

  test('when Vitest uses a worker for several files', async () => {
    const repo = await recorded(javascriptShop('vitest', {}, 'vitest run --no-isolate'));
    expect(await affected(repo.edit('src/shop.js', 'n + 5', '5 + n'))).toBe('pass, 3 of 3');
  });

  test("when Vitest's global setup uses the edited file", async () => {
    const repo = await recorded(
      javascriptShop('vitest', {
        'vitest.config.mjs': "export default { test: { globalSetup: './boot.js' } };\n",
        'boot.js': "import { ship } from './src/shop.js';\nexport default () => void ship(1);\n",
      }),
    );
    expect(await affected(repo.edit('src/shop.js', 'n + 5', '5 + n'))).toBe('pass, 3 of 3');
  });

  test('when the command fails with a part of the tests', async () => {
    const marks = (name) => suiteFor('node:test', { [name]: `shop.${name}(1) && !fs.appendFileSync('/tmp/ran', 'x')` });
    const files = { 'test/tax.test.js': marks('tax'), 'test/ship.test.js': marks('ship') };
    const repo = await recorded(
      javascriptShop('node:test', files, 'rm -f /tmp/ran; node --test && grep -q xx /tmp/ran'),
    );
    expect(await affected(repo.edit('src/shop.js', 'n + 5', '5 + n'))).toBe('pass, 2 of 2');
  });
});

test('--affected still runs the steps that are no tests', async () => {
  const repo = await recorded(javascriptShop('node:test', {}, '! grep TODO src/shop.js && node --test'));
  const report = await repo.edit('src/shop.js', 'return 0;', 'return 0; // TODO').verify(['--affected']);
  expect(report.rulesOf('tests')).toEqual(['block tests/command-failed']);
});

test('a later Mocha file depends on what an earlier one left in a module', async () => {
  const rates =
    'let kept;\nfunction load() {\n  return [1, 2];\n}\nexports.rates = function rates() {\n  return (kept ??= load());\n};\n';
  const uses = (holds) => suiteFor('mocha', { rates: holds }, "const { rates } = require('../src/rates.js');");
  const repo = await recorded(
    javascriptShop('mocha', {
      'src/rates.js': rates,
      'test/a.test.js': uses('rates()[0] === 1'),
      'test/b.test.js': uses('rates()[1] === 2'),
    }),
  );
  expect(await affected(repo.edit('src/rates.js', '[1, 2]', '[1, 3]'))).toBe('block, 2 of 5');
});

test('a test that fails only when it is recorded runs unrecorded', async () => {
  const native = suiteFor('node:test', { plain: "!require('node:util').types.isProxy(fs.readFileSync)" });
  const repo = javascriptShop('node:test', { 'test/plain.test.js': native }).edit('src/shop.js', 'n + 5', '5 + n');
  const report = await repo.verify();
  expect([report.verdict, report.findings]).toEqual(['pass', []]);
  expect(await affected(repo.edit('src/shop.js', '5 + n', '4 + n + 1'))).toBe('pass, 4 of 4');
});

describe('--affected with pytest', () => {
  const shopWith = (context, files) => {
    needs(context, 'pytest');
    return recorded(pythonShop(files), 'new.py');
  };

  test('runs single tests', async (context) => {
    const repo = await shopWith(context, {});
    expect(await affected(repo.edit('shop.py', 'n * RATE', 'RATE * n'))).toBe('pass, 1 of 2');
    expect(await affected(repo.edit('shop.py', 'n + 5', 'n + 5  # Flat.'))).toBe('pass, 0 of 2');
    expect(await affected(repo.edit('shop.py', 'n + 5', 'n + 6'))).toBe('block, 1 of 2');
    expect(await affected(repo.edit('shop.py', 'RATE = 2', 'RATE = 3'))).toBe('block, 2 of 2');
  });

  test("does not count pytest's own search for tests as something that all of them read", async (context) => {
    const repo = await shopWith(context, { 'tests/test_one.py': 'def test_one():\n    assert 1\n' });
    expect(await affected(repo.edit('tests/test_one.py', 'assert 1', 'assert 1 > 0'))).toBe('pass, 1 of 3');
    expect(await affected(repo.write({ 'tests/test_two.py': 'def test_two():\n    assert 2\n' }))).toBe('pass, 1 of 4');
  });

  test('records beside an object that only claims to be a module', async (context) => {
    const claims = 'class Lib:\n    __slots__ = ()\n    __class__ = type(sys)\n\nsys.modules["lib"] = Lib()\n';
    const repo = await shopWith(context, { 'conftest.py': `import sys\n\n${claims}` });
    expect(await affected(repo.edit('shop.py', 'n * RATE', 'RATE * n'))).toBe('pass, 1 of 2');
  });

  test('keeps the result of each test when only the recording fails the command', async (context) => {
    const objects =
      'def pytest_sessionfinish(session):\n    session.exitstatus = int("readback_reach" in sys.modules)\n';
    const repo = await shopWith(context, { 'conftest.py': `import sys\n\n${objects}` });
    expect(await affected(repo.edit('shop.py', 'n * RATE', 'RATE * n'))).toBe('pass, 2 of 2');
  });

  const LOADS = 'def load():\n    return [1, 2]\n\n';
  const twoUsers = (value, parameter = '') =>
    `import rates\n\ndef test_first(${parameter}):\n    assert ${value}[0] == 1\n\ndef test_second(${parameter}):\n    assert ${value}[1] == 2\n`;
  test.for([
    ['runs at import', { 'rates.py': `${LOADS}ALL = load()\n`, 'tests/test_rates.py': twoUsers('rates.ALL') }],
    [
      'is cached',
      {
        'rates.py': `import functools\n${LOADS}@functools.lru_cache()\ndef get():\n    return load()\n`,
        'tests/test_rates.py': twoUsers('rates.get()'),
      },
    ],
    [
      'fills a table',
      {
        'rates.py': `KEPT = {}\n${LOADS}def get():\n    if not KEPT:\n        KEPT["all"] = load()\n    return KEPT["all"]\n`,
        'tests/test_rates.py': twoUsers('rates.get()'),
      },
    ],
    [
      'feeds a session fixture',
      {
        'rates.py': LOADS,
        'tests/conftest.py':
          'import pytest, rates\n\n@pytest.fixture(scope="session")\ndef table():\n    return rates.load()\n',
        'tests/test_rates.py': twoUsers('table', 'table'),
      },
    ],
    [
      'runs in another process',
      {
        'rates.py': `${LOADS}print(load())\n`,
        'tests/test_cli.py':
          'import subprocess\n\ndef test_cli():\n    assert b"2" in subprocess.check_output(["python3", "-m", "ra" + "tes"])\n',
      },
    ],
  ])('notices a break in a function that %s', async ([, files], context) => {
    const repo = await shopWith(context, files);
    expect(await affected(repo.edit('rates.py', '[1, 2]', '[1, 3]'))).toMatch(/^block/);
  });

  test('runs the test that reads an edited document', async (context) => {
    const reads = 'def test_docs():\n    assert "tax" in open("docs/cli.rst").read()\n';
    const repo = await shopWith(context, { 'docs/cli.rst': 'tax\n', 'tests/test_docs.py': reads });
    expect(await affected(repo.write({ 'docs/cli.rst': 'none\n' }))).toBe('block, 1 of 3');
  });
});

describe('--affected by module', () => {
  const goPackage = (name, body, imports = '') => ({
    [`${name}/${name}.go`]: `package ${name}\n\n${imports}\nfunc Get() int { return ${body} }\n`,
    [`${name}/${name}_test.go`]: `package ${name}\n\nimport "testing"\n\nfunc TestGet(t *testing.T) {\n\tif Get() ${name === 'low' ? '< 1' : '!= 1'} {\n\t\tt.Fail()\n\t}\n}\n`,
  });

  test('Go runs the packages that import an edited one, with or without a map', async (context) => {
    needs(context, 'go');
    const repo = Repo.create({
      'go.mod': 'module example.com/shop\n\ngo 1.21\n',
      ...goPackage('low', '1'),
      ...goPackage('high', 'low.Get()', 'import "example.com/shop/low"\n'),
      ...goPackage('apart', '1'),
    });
    const report = await repo.edit('low/low.go', 'return 1', 'return 2').verify(['--affected']);
    expect([report.verdict, report.check.tests.leftOut.map(({ item }) => item)]).toEqual(['block', ['apart']]);
    expect((await repo.edit('low/low.go', 'return 2', 'return 0 + 1').verify()).verdict).toBe('pass');
    expect(await affected(repo.edit('apart/apart.go', 'return 1', 'return 2'))).toBe('block, 1 of 3');
  });

  test('Go runs the packages that may read edited test data', async (context) => {
    needs(context, 'go');
    const reading = (name, path) => ({
      [`${name}/${name}_test.go`]: `package ${name}\n\nimport (\n\t"os"\n\t"testing"\n)\n\nfunc TestRead(t *testing.T) {\n\tif text, _ := os.ReadFile(${path}); len(text) > 1 {\n\t\tt.Fail()\n\t}\n}\n`,
    });
    const repo = Repo.create({
      'go.mod': 'module example.com/shop\n\ngo 1.21\n',
      'low/testdata/rates': '1',
      ...reading('low', '"testdata/rates"'),
      ...reading('high', '"../low/testdata/" + "ra" + "tes"'),
      ...reading('apart', '"none"'),
    });
    expect(await affected(repo.write({ 'low/testdata/rates': '12' }))).toBe('block, 2 of 3');
  });

  test('Cargo runs the crates that depend on an edited one', async (context) => {
    needs(context, 'cargo');
    const crate = (name, body, holds, uses = '') => ({
      [`${name}/Cargo.toml`]: `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n\n[dependencies]\n${uses}`,
      [`${name}/src/lib.rs`]: `pub fn get() -> i32 { ${body} }\n\n#[test]\nfn gets() { assert!(get() ${holds}); }\n`,
    });
    const repo = Repo.create({
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': '[workspace]\nresolver = "2"\nmembers = ["low", "high", "apart"]\n',
      ...crate('low', '1', '> 0'),
      ...crate('high', 'low::get()', '== 1', 'low = { path = "../low" }\n'),
      ...crate('apart', '1', '== 1'),
    });
    const report = await repo.edit('low/src/lib.rs', '{ 1 }', '{ 2 }').verify(['--affected']);
    expect([report.verdict, report.check.tests.summary]).toEqual([
      'block',
      expect.stringMatching(/2 of 3 modules tested, 1 passed, 1 failed/),
    ]);
  });
});

test('--affected and --static do not go together', async () => {
  const { code, stderr } = await javascriptShop('node:test').run(['verify', '--affected', '--static']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/Drop one of them/)]);
});
