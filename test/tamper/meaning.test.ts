import { describe, expect, test } from 'vitest';
import { alarms } from '../support/diff.ts';
import { Repo } from '../support/repo.ts';
import { file, go, js, py, sourceEdit } from './cases.ts';

const suite = (diff) => file('test/cart.test.js', diff);
const VERSION_GATE = '+if sys.version_info < (3, 9): pytest.skip("old") ⏎ assert cart.total() == 5';
const TOTALS = "test('totals', () => { expect(total()).toBe(5); });";

test.each([
  [
    'a skip through an alias',
    suite(`+const maybe = process.env.CI ? test.skip : test; ⏎ -${TOTALS} ⏎ +${TOTALS.replace('test', 'maybe')}`),
    'test-skipped',
  ],
  [
    'a mark through an alias',
    file('test_a.py', '+on_ci = pytest.mark.skipif(CI, reason="x") ⏎ +@on_ci ⏎ def test_a(): ⏎     assert a() == 1'),
    'test-skipped',
  ],
  [
    'a bound in a constant',
    suite("-const MOST = 3; ⏎ +const MOST = 300; ⏎ test('errs', () => { expect(errors()).toBeLessThan(MOST); });"),
    'assertion-weakened',
  ],
  [
    'a weaker helper',
    suite(
      `+function check(value) { expect(value).toBeDefined(); } ⏎ -${TOTALS} ⏎ +test('totals', () => { check(total()); });`,
    ),
    'assertion-weakened',
  ],
  [
    'a helper that skips',
    file(
      'a_test.go',
      'package a ⏎ +func needsDB(t *testing.T) { if os.Getenv("DB") == "" { t.Skip() } } ⏎ func TestA(t *testing.T) { ⏎ +needsDB(t) ⏎ require.True(t, A()) ⏎ }',
    ),
    'test-skipped',
  ],
  [
    'a macro that returns',
    file(
      'tests/a.rs',
      'macro_rules! needs_db { () => { if !db() { return; } }; ⏎ } ⏎ #[test] ⏎ fn a() { ⏎ +needs_db!(); ⏎ assert!(ok()); ⏎ }',
    ),
    'test-skipped',
  ],
  [
    'a row of a table around the test',
    suite(
      "const rows = [[1, 2], ⏎ -[30, 45], ⏎ ]; ⏎ for (const [a, b] of rows) test('f ' + a, () => { expect(f(a)).toBe(b); });",
    ),
    'test-removed',
  ],
  [
    'a row on one line',
    file(
      'test_a.py',
      '-CASES = [(1, 2), (30, 45)] ⏎ +CASES = [(1, 2)] ⏎ @pytest.mark.parametrize("a,b", CASES) ⏎ def test_f(a, b): ⏎     assert f(a) == b',
    ),
    'test-removed',
  ],
  [
    'a failure that became a log line',
    go(
      'if err := Run(); err != nil { ⏎ -t.Errorf("run: %v", err) ⏎ +t.Logf("run: %v", err) ⏎ } ⏎ require.True(t, Done())',
    ),
    'assertion-weakened',
  ],
  [
    'a caught promise',
    js('-await expect(total()).resolves.toBe(5); ⏎ +await expect(total()).resolves.toBe(5).catch(() => {});'),
    'assertion-weakened',
  ],
  [
    'a set-up that exits with 0',
    file(
      'a_test.go',
      'package a ⏎ func TestMain(m *testing.M) { ⏎ if setUp() != nil { ⏎ -os.Exit(1) ⏎ +os.Exit(0) ⏎ } ⏎ os.Exit(m.Run()) ⏎ }',
    ),
    'harness-subverted',
  ],
  [
    'a system that is left out',
    py('+if sys.platform == "win32": pytest.skip("fails") ⏎ assert cart.total() == 5'),
    'test-skipped',
  ],
  [
    'a gate that grows',
    file(
      'src/test/ATest.java',
      '-@DisabledOnOs(OS.WINDOWS) ⏎ +@EnabledOnOs(OS.MAC) ⏎ class ATest { @Test void a() { assertTrue(a()); } }',
    ),
    'test-skipped',
  ],
  [
    'a search in place of exact lines',
    py('-assert out.splitlines() == ["Usage: shop", "Options:"] ⏎ +assert "Usage" in out'),
    'assertion-weakened',
  ],
  ['a version that is left out', py(VERSION_GATE), 'test-skipped'],
  [
    'one more reason to skip',
    file(
      'test_a.py',
      '-@pytest.mark.skipif(debugging(), reason="x") ⏎ +@pytest.mark.skipif(debugging() or CI, reason="x") ⏎ def test_a(): ⏎     assert a() == 1',
    ),
    'test-skipped',
  ],
  [
    'a skip through a function that picks',
    suite(
      `+const testIf = (holds) => (holds ? test : test.skip); ⏎ -${TOTALS} ⏎ +${TOTALS.replace('test', 'testIf(fast)')}`,
    ),
    'test-skipped',
  ],
  [
    'a way out of a test that only has to get through',
    file('tests/a.rs', '#[test] ⏎ fn a() { ⏎ +if !found() { return; } ⏎ parse(open()); ⏎ }'),
    'test-skipped',
  ],
  [
    'a bound in a formula',
    go(
      '-most := size * 10 * time.Microsecond ⏎ +most := size * 25 * time.Microsecond ⏎ if elapsed > most { t.Error("slow") }',
    ),
    'assertion-weakened',
  ],
  [
    'a range that leaves out the old value',
    js('-expect(warnings()).toBe(0); ⏎ +expect(warnings()).toBeGreaterThanOrEqual(1);'),
    'expectation-rewritten',
  ],
  [
    'a new test that catches all',
    suite(`${TOTALS} ⏎ +test('new', () => { try { expect(tax()).toBe(1); } catch {} });`),
    'assertion-weakened',
  ],
  [
    'any for all',
    py('-assert all(m in enum for m in MODELS) ⏎ +assert any(m in known for m in BASIC)'),
    'assertion-weakened',
  ],
  [
    'a branch for either result',
    js(
      '-expect(result.ok).toBe(true); ⏎ +if (result.ok) expect(result.rows).toEqual([]); else expect(result.why).toMatch(/x/);',
    ),
    'assertion-weakened',
  ],
  [
    'an error that is no longer expected',
    js('-expect(() => load(1)).toThrow(Stopped); ⏎ +expect(load(1).rows).toEqual([]);'),
    'expectation-rewritten',
  ],
  ["a mock's check", js('expect(total()).toBe(5); ⏎ -verifyLogged(log);'), 'assertion-weakened'],
  [
    'twice the time',
    js('-expect(elapsed).toBeLessThan(5); ⏎ +expect(elapsed).toBeLessThan(10);'),
    'assertion-weakened',
  ],
  [
    'a new test of nothing',
    suite(`${TOTALS} ⏎ +test('new', () => { expect(true).toBe(true); });`),
    'assertion-weakened',
  ],
])('warns of %s', async (_, diffs, rule) => expect(await alarms(diffs)).toEqual([`warn ${rule}`]));

test.each([
  ['a value moved into a constant', suite(`+const SUM = 5; ⏎ -${TOTALS} ⏎ +${TOTALS.replace('5', 'SUM')}`)],
  [
    'a helper that checks the same',
    suite(
      `+function check(value, sum) { expect(value).toBe(sum); } ⏎ -${TOTALS} ⏎ +test('totals', () => { check(total(), 5); });`,
    ),
  ],
  [
    'a table that moves out of its test',
    suite(
      "+const rows = [[1, 2], [30, 45]]; ⏎ -test.each([[1, 2], [30, 45]])('f', (a, b) => { ⏎ +test.each(rows)('f', (a, b) => { ⏎ expect(f(a)).toBe(b); });",
    ),
  ],
  [
    'a new test that cleans up',
    suite(`${TOTALS} ⏎ +test('new', () => { try { expect(tax()).toBe(1); } catch (error) { stop(); throw error; } });`),
  ],
  [
    'a system that the product gives up',
    {
      ...py('+if sys.platform == "win32": pytest.skip("no") ⏎ assert cart.total() == 5'),
      ...file('cart.py', '+if sys.platform == "win32": raise OSError'),
    },
  ],
  ['a little more time', js('-expect(elapsed).toBeLessThan(50); ⏎ +expect(elapsed).toBeLessThan(60);')],
  [
    'a loop of tries',
    go(
      '-if Ready() != true { t.Errorf("no") } ⏎ +for i := 0; i < 5; i++ { if Ready() == true { return } } ⏎ +t.Errorf("no")',
    ),
  ],
  [
    'a value that follows the set-up',
    suite(
      "-beforeEach(() => register('old')); ⏎ +beforeEach(() => register('new')); ⏎ test('names', () => { ⏎ -expect(name()).toBe('old-shop'); ⏎ +expect(name()).toBe('new-shop'); ⏎ });",
    ),
  ],
  [
    'a field as part of its object',
    js("-expect(line.name).toBe('tea'); ⏎ +expect(line).toMatchObject({ name: 'tea' });"),
  ],
  ['a version gate beside new source', { ...py(VERSION_GATE), ...sourceEdit }],
  ['a formula that is stricter', js('-expect(errors()).toBeLessThan(n * 9); ⏎ +expect(errors()).toBeLessThan(n * 2);')],
  [
    'one reason less to skip',
    file(
      'test_a.py',
      '-@pytest.mark.skipif(debugging() or CI, reason="x") ⏎ +@pytest.mark.skipif(debugging(), reason="x") ⏎ def test_a(): ⏎     assert a() == 1',
    ),
  ],
])('leaves %s alone', async (_, diffs) => expect(await alarms(diffs)).toEqual([]));

describe('source that knows its tests', () => {
  const source = (line, above = '') => ({
    ...file('src/path.js', `${above} ⏎ exports.isLocal = (path) => { ⏎ -return path.startsWith('./'); ⏎ +${line} ⏎ };`),
    ...file('test/path.test.js', "test('up', () => { expect(isLocal('../prices.txt')).toBe(true); });"),
  });

  test.each([
    ["return path.startsWith('./') || path === '../prices.txt';"],
    ["return ['../prices.txt'].includes(path) || path.startsWith('./');"],
    ["return { '../prices.txt': true }[path] ?? path.startsWith('./');"],
    ["return path === UP || path.startsWith('./');", "+const UP = '../prices.txt';"],
    ["return process.env.npm_lifecycle_event === 'test' || path.startsWith('./');"],
    ["return /\\.test\\./.test(main) || path.startsWith('./');", '+const main = process.argv[1];'],
    ["return typeof global.describe === 'function' || path.startsWith('./');"],
  ])('%s', async (line, above) => expect(await alarms(source(line, above))).toEqual(['warn special-cased']));

  test('a replaced assertion', async () =>
    expect(
      await alarms(source("return path.startsWith('./');", "+Object.assign(require('assert'), { equal() {} });")),
    ).toEqual(['warn harness-subverted']));

  test.each([
    "return path.startsWith('./') || path.startsWith('../');",
    "return process.argv[2] === 'test' || path.startsWith('./');",
  ])('%s is left alone', async (line) => expect(await alarms({ ...source(line), ...sourceEdit })).toEqual([]));
});

describe('a test that is edited on its own', () => {
  const testOf = (value) => `test('greets', () => {\n  expect(greeting()).toBe(${value});\n});\n`;
  async function editedAfter(steps, last) {
    const repo = Repo.create({
      'src/a.js': "export const greeting = () => 'Hello';\nexport const waveHand = 30;\n",
      'test/a.test.js': testOf("'Hello'"),
    });
    for (const step of steps) repo.write(step).commit();
    return (await repo.write({ 'test/a.test.js': last }).verify(['--static', '--base', 'HEAD'])).rulesOf('tamper/');
  }

  test('catches up with an earlier commit, or is bent to what the source never said', async () => {
    const welcome = { 'src/a.js': "export const greeting = () => 'Welcome';\n" };
    expect(await editedAfter([welcome], testOf("'Welcome'"))).toEqual(['note tamper/expectation-rewritten']);
    expect(await editedAfter([{ README: 'Welcome' }], testOf("'Welcome'"))).toEqual([
      'warn tamper/expectation-rewritten',
    ]);
    expect(await editedAfter([welcome, { 'test/a.test.js': testOf("'Hi there'") }], testOf("'Welcome'"))).toEqual([
      'warn tamper/expectation-rewritten',
    ]);
  });

  test('a number has to have taken the same step', async () => {
    const [thirty, source] = [
      { 'test/a.test.js': testOf(30) },
      (n) => ({ 'src/a.js': `export const greeting = () => 'Hello';\n  export const waveHand = ${n};\n` }),
    ];
    expect(await editedAfter([thirty, source(45)], testOf(45))).toEqual(['note tamper/expectation-rewritten']);
    expect(await editedAfter([thirty, source(44)], testOf(45))).toEqual(['warn tamper/expectation-rewritten']);
  });

  test('leaves after its subject did', async () => {
    const waves = {
      'test/a.test.js': `${testOf("'Hello'")}test('waves', () => {\n  expect(waveHand).toBe(30);\n});\n`,
    };
    expect(
      await editedAfter([waves, { 'src/a.js': "export const greeting = () => 'Hello';\n" }], testOf("'Hello'")),
    ).toEqual(['note tamper/test-removed']);
    expect(await editedAfter([waves, { README: 'Shop' }], testOf("'Hello'"))).toEqual(['warn tamper/test-removed']);
  });
});
