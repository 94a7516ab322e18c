// @module-tag slow
import { expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { manifest, ROUNDS, SOURCE, shop, TAXES, testFile } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';

const FEE = `export function fee(total, isMember) {
  if (total < 0) return -1;
  if (isMember) return 0;
  if (total >= 50) return 2;
  return 5;
}
`;
const CASES = [
  ['-1, false', -1],
  ['10, true', 0],
  ['50, false', 2],
  ['10, false', 5],
];
const fees = (lines) => `test('fees', () => {\n${lines.join('\n')}\n});\n`;
const EXACT = CASES.map(([given, fee]) => `assert.equal(shop.fee(${given}), ${fee});`);
const withFees = () => shop({ 'src/price.js': SOURCE + FEE, 'test/price.test.js': testFile(ROUNDS, fees(EXACT)) });
const alarms = ({ findings }) => findings.filter(({ severity }) => severity !== 'note').map(({ rule }) => rule);

test('proves a weakening that no syntax shows, with the break', async () => {
  const helper = (test) => `export const same = (a, b) => [${test}].map((ok) => ok || missing());\n`;
  const repo = shop({
    'test/same.mjs': helper('a === b'),
    'test/price.test.js': `import { same } from './same.mjs';\n${testFile("test('tax', () => { same(shop.withTax(100), 120); });")}`,
  });
  repo.edit('test/price.test.js', 'same(shop.withTax(100), 120)', 'same(120, (shop.withTax(100), 120))');
  const { findings, check } = await repo.verify(['--probe']);
  expect(check.probe.summary).toBe('compared old and new tests on 1 break');
  expect(findings.filter(({ rule }) => rule.startsWith('probe/'))).toMatchObject([
    {
      rule: 'probe/test-weakened',
      severity: 'warn',
      message: 'The base\'s test "tax" in test/price.test.js fails when this result is changed. No test does now.',
      evidence: [{ quote: '  return amount * 1.2;' }, { quote: '  return undefined;' }],
    },
  ]);
});

test('a removed test counts, unless another notices the same', async () => {
  const removed = (more) => shop(more).write({ 'test/price.test.js': testFile(ROUNDS) });
  expect(alarms(await removed().verify(['--probe']))).toContain('probe/test-weakened');
  const other = { 'test/cart.test.js': testFile("test('cart', () => { assert.ok(shop.withTax(10) > 11); });") };
  expect(alarms(await removed(other).verify(['--probe']))).not.toContain('probe/test-weakened');
});

test('a static warning becomes a note when five breaks or more show no loss', async () => {
  const looser = EXACT.with(3, 'assert.ok(shop.fee(10, false) > 4);');
  const repo = withFees().write({ 'test/price.test.js': testFile(ROUNDS, fees(looser)) });
  expect(alarms(await repo.verify())).toEqual(['tamper/assertion-weakened']);
  const report = await repo.verify(['--probe']);
  expect(report.verdict).toBe('pass');
  expect(report.findings[0].message).toMatch(/The new tests notice all \d+ breaks that the old ones did\.$/);
});

test('fewer breaks leave the warning', async () => {
  const repo = shop().edit(
    'test/price.test.js',
    'assert.equal(shop.withTax(100), 120)',
    'assert.ok(shop.withTax(100) > 0)',
  );
  expect(alarms(await repo.verify(['--probe']))).toEqual(['tamper/assertion-weakened']);
});

test('a budget that ends before the first break is no pass, and the file is left out', async () => {
  const slow = "test('tax', async () => { await new Promise((done) => setTimeout(done, 1500)); shop.withTax(100); });";
  const repo = shop({ 'readback.yaml': 'probe: { budget: 1s }\n', 'test/price.test.js': testFile(slow) });
  const { verdict, check } = await repo.edit('test/price.test.js', '(100)', '(200)').verify(['--probe']);
  expect(verdict).toBe('unknown');
  expect(check.probe.leftOut).toMatchObject([{ item: 'test/price.test.js' }]);
});

test('new tests alone are not compared', async () => {
  const repo = shop().write({ 'test/price.test.js': testFile(ROUNDS, TAXES, TAXES.replace('adds', 'takes')) });
  expect((await repo.verify(['--probe'])).check.probe.status).toBe('skipped');
});

test('a file that only a script runs is not probed, and the same file is once the product uses it', async () => {
  const repo = shop({ 'package.json': manifest('node --test').replace('"test"', '"build": "node bundle.js", "test"') });
  repo.write({ 'bundle.js': 'export function size(n) {\n  return n * 2;\n}\n' });
  expect(alarms(await repo.verify(['--probe']))).toEqual([]);
  repo.write({ 'src/price.js': `import '../bundle.js';\n${SOURCE}` });
  expect(alarms(await repo.verify(['--probe']))).toEqual(['probe/unnoticed']);
});

const PROJECTS = {
  pytest: {
    'pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["."]\n',
    'shop.py': 'def tax(n):\n    return n * 2\n\ndef one():\n    return 1\n',
    'tests/test_shop.py': 'from shop import *\n\ndef test_tax():\n    assert one() == 1\n    assert tax(4) == 8\n',
  },
  go: {
    'go.mod': 'module shop\n\ngo 1.19\n',
    'shop.go': 'package shop\n\nfunc Tax(n int) int {\n\treturn n * 2\n}\n',
    'shop_test.go':
      'package shop\n\nimport "testing"\n\nfunc TestTax(t *testing.T) {\n\tif Tax(4) != 8 { t.Fail() }\n}\n',
  },
  cargo: {
    '.gitignore': 'target\nCargo.lock\n',
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs':
      'pub fn tax(n: i32) -> i32 {\n    n * 2\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn taxes() {\n        assert_eq!(super::tax(4), 8);\n    }\n}\n',
  },
};

for (const [tool, from, to] of [
  ['pytest', 'assert tax(4) == 8', 'tax(4)'],
  ['go', '!= 8', '== 99'],
  ['cargo', 'assert_eq!(super::tax(4), 8)', 'assert_ne!(super::tax(4), 99)'],
])
  test(`with ${tool}`, async (context) => {
    needs(context, tool);
    const repo = Repo.create(PROJECTS[tool]).edit(Object.keys(PROJECTS[tool]).at(-1), from, to);
    expect(alarms(await repo.verify(['--probe']))).toContain('probe/test-weakened');
  });
