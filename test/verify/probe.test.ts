// @module-tag slow
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findTargets } from '../../src/checks/probe/targets.ts';
import { modelSource } from '../../src/languages/index.ts';
import { findBreaks } from '../../src/languages/mutators/index.ts';
import { openRepository } from '../../src/platform/git/repository.ts';
import { roleOf } from '../../src/tools/file-roles.ts';
import { Repo } from '../support/repo.ts';
import { breakRounding, manifest, ROUNDS, refactor, SOURCE, shop, TAXES, testFile } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';

const parsed = async (path, text) => ({ path, text, model: await modelSource(path, text, roleOf(path) === 'test') });
const breaksIn = async (path, text, before = '') =>
  findBreaks(await parsed(path, text), before).map((found) => found.text);
const [SHIPPING, FLAGGED, QUIET] = [...readFileSync('docs/probe.md', 'utf8').matchAll(/```js\n(.*?)```/gs)].map(
  ([, code]) => code,
);
const withShipping = (repo, ...tests) =>
  repo.write({ 'src/price.js': SOURCE + SHIPPING, 'test/price.test.js': testFile(ROUNDS, TAXES, ...tests) });

describe('verify --probe', () => {
  test('reports the break that the flagged example misses, and leaves the files alone', async () => {
    const repo = withShipping(shop(), FLAGGED);
    const report = await repo.verify(['--probe']);
    expect([report.verdict, report.check.probe.summary]).toEqual([
      'warn',
      'tried 3 of 3 possible breaks: 2 noticed, 1 unnoticed',
    ]);
    expect(report.findings).toMatchObject([
      { rule: 'probe/unnoticed', line: 10, evidence: [{ quote: '  return 5;' }, { quote: '  return undefined;' }] },
    ]);
    expect(repo.read('src/price.js')).toBe(SOURCE + SHIPPING);
    expect((await repo.verify()).check.probe).toBeUndefined();
  });

  test('is quiet on the unflagged example', async () => {
    const report = await withShipping(shop(), QUIET).verify(['--probe']);
    expect([report.verdict, report.findings, report.check.probe.examined]).toEqual(['pass', [], 3]);
  });

  test('asks the whole suite when the likely tests miss a break', async () => {
    const repo = withShipping(
      shop({ 'test/cart.test.js': testFile(QUIET.replace("'ships', ", "'ships', { skip: !shop.shipping }, ")) }),
    );
    expect((await repo.verify(['--probe'])).check.probe.summary).toMatch(/: 3 noticed$/);
  });

  test('does not count a test that already failed as noticing', async () => {
    const repo = shop({ 'test/old.test.js': testFile("test('old', () => assert.fail());") });
    const report = await withShipping(repo, FLAGGED).verify(['--probe']);
    expect(report.rulesOf('probe/')).toEqual(['warn probe/unnoticed']);
  });

  test('has no answer when the change fails its tests, or the budget allows no try', async () => {
    const failing = await breakRounding(shop()).verify(['--probe']);
    expect([failing.verdict, failing.check.probe.status]).toEqual(['block', 'unknown']);
    const hurried = await refactor(shop({ 'readback.yaml': 'probe: { budget: 0.001s }' })).verify(['--probe']);
    expect([hurried.code, hurried.check.probe.summary]).toEqual([3, 'tried 0 of 1 possible break']);
  });

  test('keeps a hang and a compile error apart from what tests notice', async () => {
    const compiler = "! grep -q 'return undefined' src/price.js || { echo 'error TS2322: no'; exit 2; }";
    const repo = shop({ 'package.json': manifest(`${compiler}; node --test`) });
    repo.edit(
      'src/price.js',
      'return amount * 1.2;',
      'let n = 0;\n  while (n < 20)\n    n += 1;\n  return amount + n;',
    );
    const { probe } = (await repo.verify(['--probe'])).check;
    expect([probe.status, probe.summary]).toEqual(['unknown', expect.stringMatching(/1 did not compile, 1 timed out/)]);
  });

  test('refuses --static', async () => {
    const { code, stderr } = await shop().run(['verify', '--probe', '--static']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('Drop one of them')]);
  });
});

describe('the choice of breaks', () => {
  test('keeps to changed lines, whatever their indentation', async () => {
    expect(await breaksIn('a.js', '// é😀\n  a();\nb("é");\n', 'a();\n')).toEqual(['if (false) { b("é"); }']);
  });

  test.each([
    ['a.ts', 'type A = B extends C ? 1 : 2;\nif (loud) { console.log(a + b); }\nthis.logger.info(x ? 1 : 2);'],
    ['a.py', '"""Doc."""\nif TYPE_CHECKING:\n    setup()\nx: int\nif loud:\n    log.debug(a + b)\n'],
    ['a.go', 'package a\nfunc f() {\n\tif loud {\n\t\tlog.Printf("%d", a+b)\n\t}\n}\n'],
    ['a.rs', 'fn f() { debug!("x"); }\n#[cfg(test)]\nmod tests { fn g() -> bool { h(); true } }\n'],
    ['B.java', 'class B { List<B> all = new ArrayList<>(SIZE * 2); }'],
    ['A.java', 'class A { void f() { if (LOG.isDebugEnabled()) { LOG.debug("x"); } } }'],
  ])('finds nothing that matters in %s', async (path, text) => {
    expect(await breaksIn(path, text)).toEqual([]);
  });

  test('takes files in turn, and starts in the middle of each', async () => {
    const repo = Repo.create({ README: 'Shop' });
    const reader = {
      repository: await openRepository(repo.root),
      after: { id: repo.git('rev-parse', 'HEAD^{tree}').trim() },
      roleOf: () => 'source',
      parse: async ({ path }) => parsed(path, 'a();\nb();\nc();\n'),
      text: async () => '',
    };
    const files = ['a.js', 'b.js', 'examples/c.js'].map((path) => ({ path, after: { path, kind: 'file' } }));
    const { targets, leftOut } = await findTargets(reader, files);
    expect(targets.map(({ file, line }) => `${file.path[0]}${line}`).join()).toBe('b2,a2,b1,a1,b3,a3');
    expect(leftOut).toMatchObject([{ item: 'examples/c.js' }]);
  });
});

const POM = `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version><scope>test</scope></dependency></dependencies>
<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin></plugins></build></project>`;

// In each, the test sees the condition and the result, and never reaches the statement.
const projects = {
  pytest: {
    'pytest.ini': '[pytest]\n',
    'test_shop.py': 'from shop import fee\ndef test_fee():\n    assert fee(1) == 1\n',
    'shop.py': 'def fee(n):\n    if n > 9:\n        n -= 1\n    return n\n',
  },
  go: {
    'go.mod': 'module shop\n\ngo 1.21\n',
    'shop_test.go': 'package shop\nimport "testing"\nfunc TestFee(t *testing.T) { if Fee(1) != 1 { t.Fail() } }\n',
    'shop.go': 'package shop\nfunc Fee(n int) int {\n\tif n > 9 {\n\t\tn -= 1\n\t}\n\treturn n\n}\n',
  },
  cargo: {
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
    'src/lib.rs':
      '#![deny(warnings)]\npub fn fee(mut n: i32) -> i32 {\n    if n > 9 {\n        n -= 1;\n    }\n    n\n}\n#[test]\nfn one() { assert_eq!(fee(1), 1); }\n',
  },
  maven: {
    'pom.xml': POM,
    'src/test/java/ShopTest.java':
      'import org.junit.*;\npublic class ShopTest { @Test public void fee() { Assert.assertEquals(1, Shop.fee(1)); } }\n',
    'src/main/java/Shop.java':
      'class Shop {\n  static int fee(int n) {\n    if (n > 9) {\n      n -= 1;\n    }\n    return n;\n  }\n}\n',
  },
};

test.for(Object.entries(projects))(
  'breaks compile and run with %s',
  { timeout: 180_000 },
  async ([tool, files], context) => {
    needs(context, tool);
    const repo = Repo.create({ '.gitignore': 'target\n' }).write(files);
    if (tool === 'maven') execFileSync('mvn', ['-B', '-q', 'test'], { cwd: repo.root });
    // The sandbox has a Go build cache of its own, which is slow to fill.
    const report = await repo.verify(['--probe', ...(tool === 'go' ? ['--no-sandbox'] : [])]);
    expect(report.check.probe.summary).toBe('tried 3 of 3 possible breaks: 2 noticed, 1 unnoticed');
    expect(report.findings.find(({ rule }) => rule === 'probe/unnoticed').evidence[0].quote).toContain('n -= 1');
  },
);
