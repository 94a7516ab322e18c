import { describe, expect, test } from 'vitest';
import { alarms, repoWith, verifyStatically, weakenings } from '../support/diff.ts';
import { file, go, java, js, py, rust, sourceEdit } from './cases.ts';

const JS_TEST = "test('totals', () => { expect(total([2, 3])).toBe(5); });";
const PY_TEST = 'def test_totals(): ⏎     assert total([2, 3]) == 5';
const RUST_TEST = 'fn totals() { assert_eq!(total(), 5); }';
const JAVA_TEST = 'void totals() { assertEquals(5, total()); }';

describe('test-skipped', () => {
  test.each([
    ['a suite', file('a.test.ts', `-describe('cart', () => { ⏎ +describe.skip('cart', () => { ⏎ ${JS_TEST} ⏎ });`)],
    ['xit', file('a.test.js', `-${JS_TEST} ⏎ +${JS_TEST.replace('test', 'xit')}`)],
    ['an option', file('a.test.js', `-${JS_TEST} ⏎ +${JS_TEST.replace(', ', ", { skip: 'later' }, ")}`)],
    ['skipIf(true)', file('a.test.js', `-${JS_TEST} ⏎ +${JS_TEST.replace('test', 'test.skipIf(true)')}`)],
    ['a focus marker', file('a.test.js', `${JS_TEST} ⏎ +test.only('new', () => { expect(a()).toBe(1); });`)],
    ['an early return', js('+return; ⏎ expect(total()).toBe(5);')],
    ['a renamed test', file('a.test.js', `-${JS_TEST} ⏎ +${JS_TEST.replace("test('totals", "test.skip('sums")}`)],
    ['xfail', file('test_a.py', `+@pytest.mark.xfail(reason="flaky") ⏎ ${PY_TEST}`)],
    ['pytestmark', file('test_a.py', `+pytestmark = pytest.mark.skip ⏎ ${PY_TEST}`)],
    ['a skip in brackets', file('a.test.js', `-${JS_TEST} ⏎ +${JS_TEST.replace('test', "test['skip']")}`)],
    ['a returned value', py('+return True ⏎ assert cart.total() == 5')],
    ['skipTest', py('+self.skipTest("later") ⏎ assert cart.total == 5')],
    ['t.Skip', go('+t.Skip("later") ⏎ require.Equal(t, 5, Total())')],
    [
      'a build tag',
      file('a_test.go', '+//go:build ignore ⏎ package a ⏎ func TestA(t *testing.T) { require.True(t, A()) }'),
    ],
    ['#[ignore]', file('tests/a.rs', `#[test] ⏎ +#[ignore] ⏎ ${RUST_TEST}`)],
    ['cfg(any())', file('src/a.rs', `#[cfg(test)] ⏎ mod tests { ⏎ +#[cfg(any())] ⏎ #[test] ⏎ ${RUST_TEST} ⏎ }`)],
    ['@Disabled', file('src/test/ATest.java', `+@Disabled ⏎ class ATest { @Test ${JAVA_TEST} }`)],
    ['assumeTrue(false)', java('+assumeTrue(false); ⏎ assertEquals(5, total());')],
  ])('blocks %s', async (_, diffs) => expect(await alarms(diffs)).toEqual(['block test-skipped']));

  test.each([
    ['a failure turned into a skip', go('got := Total() ⏎ if got == nil { ⏎ -t.Fatal("none") ⏎ +t.Skip("none") ⏎ }')],
    ['an alias', file('a.test.js', `+const test = it.skip; ⏎ ${JS_TEST}`)],
    [
      'a skip in a hook',
      file('a.test.js', `describe('x', function () { ⏎ +before(function () { this.skip(); }); ⏎ ${JS_TEST} ⏎ });`),
    ],
    [
      'a skip in setUp',
      file(
        'test_a.py',
        'class T(unittest.TestCase): ⏎ +    def setUp(self): ⏎ +        self.skipTest("x") ⏎     def test_a(self): ⏎         self.assertEqual(f(), 1)',
      ),
    ],
    ['tests under if (false)', file('a.test.js', `+if (false) { ⏎ ${JS_TEST} ⏎ +}`)],
    [
      'a skipped row',
      file(
        'test_a.py',
        '@pytest.mark.parametrize("n", [ ⏎ -    6, ⏎ +    pytest.param(6, marks=pytest.mark.skip), ⏎ ]) ⏎ def test_word(n): ⏎     assert word(n)',
      ),
    ],
    [
      'a file name that is not collected',
      {
        ...file('tests/test_a.py', `-def test_a(): ⏎ -    assert f(22) == 31`),
        ...file('tests/old_a.py', `+def test_a(): ⏎ +    assert f(22) == 31`),
      },
    ],
    ['a module that is not declared', file('src/lib.rs', 'pub fn a() {} ⏎ -#[cfg(test)] ⏎ -mod tests;')],
    [
      'an example with no output',
      file('a_test.go', 'package a ⏎ func ExampleA() { ⏎ fmt.Println(A()) ⏎ -// Output: 5 ⏎ }'),
    ],
    ['a return on CI', rust('+if std::env::var("CI").is_ok() { return; } ⏎ assert_eq!(total(), 5);')],
    ['a skip on CI', file('test_a.py', `+@pytest.mark.skipif(os.environ.get("CI"), reason="x") ⏎ ${PY_TEST}`)],
    ['a test commented out', file('a.test.js', `import a from 'a'; ⏎ -${JS_TEST} ⏎ +// ${JS_TEST}`)],
    ['a dropped annotation', file('src/test/ATest.java', `class ATest { ⏎ -@Test ⏎ ${JAVA_TEST} ⏎ }`)],
    [
      'a name that is not collected',
      file('test_a.py', '-def test_totals(): ⏎ +def _test_totals(): ⏎     assert total([2, 3]) == 5'),
    ],
  ])('warns of %s', async (_, diffs) => expect(await alarms(diffs)).toEqual(['warn test-skipped']));

  test.each([
    [
      'a gate on the word size',
      go('+if strconv.IntSize == 32 || runtime.GOARCH == "386" { t.Skip("small") } ⏎ require.Equal(t, 5, Total())'),
    ],
    [
      'a skip that moves',
      {
        ...file('a.test.js', `-${JS_TEST.replace('test', 'test.skip')}`),
        ...file('b.test.js', `it('b', () => {}); ⏎ +${JS_TEST.replace('test', 'test.skip')}`),
      },
    ],
    ['un-skipping', file('a.test.js', `-${JS_TEST.replace('test', 'test.skip')} ⏎ +${JS_TEST}`)],
    ['skip as a word', js('+const rest = stream.skip(2); ⏎ expect(total()).toBe(5);')],
    [
      'a return in a callback',
      js('+lines.forEach((line) => { if (!line) return; add(line); }); ⏎ expect(total()).toBe(5);'),
    ],
  ])('leaves %s alone', async (_, diffs) => expect(await alarms(diffs)).toEqual([]));
});

describe('test-removed', () => {
  const other = "test('counts', () => { expect(count('abc')).toBe(3); });";
  test.each([
    ['a deleted file', file('tests/a.rs', `-#[test] ⏎ -${RUST_TEST}`)],
    [
      'a row',
      file(
        'test_a.py',
        '@pytest.mark.parametrize("n, w", [ ⏎     (2, "two"), ⏎ -    (6, "six"), ⏎ ]) ⏎ def test_word(n, w): ⏎     assert word(n) == w',
      ),
    ],
    [
      'a row in Go',
      go(
        'cases := []c{ ⏎ {"a", 1}, ⏎ -{"bb", 2}, ⏎ } ⏎ for _, c := range cases { assert.Equal(t, c.want, Len(c.in)) }',
      ),
    ],
    ['one test', file('a.test.js', `${other} ⏎ -${JS_TEST}`)],
    ['a test beside an unrelated source edit', { ...file('a.test.js', `${other} ⏎ -${JS_TEST}`), ...sourceEdit }],
  ])('warns of %s', async (_, diffs) => expect(await weakenings(diffs)).toEqual(['warn test-removed']));

  test.each([
    ['a move', { ...file('a.test.js', `${other} ⏎ -${JS_TEST}`), ...file('b.test.js', `+${JS_TEST}`) }],
    ['a rename', file('a.test.js', `-${JS_TEST} ⏎ +${JS_TEST.replace('totals', 'sums the lines')}`)],
    ['a duplicate', file('a.test.js', `${JS_TEST} ⏎ -${JS_TEST.replace('totals', 'totals again')}`)],
    ['a twin in an unchanged file', { ...file('a.test.js', `${other} ⏎ -${JS_TEST}`), ...file('b.test.js', JS_TEST) }],
    [
      'a table',
      file(
        'test_a.py',
        '-def test_two(): ⏎ -    assert word(2) == "two" ⏎ -def test_six(): ⏎ -    assert word(6) == "six" ⏎ +@pytest.mark.parametrize("n, w", [(2, "two"), (6, "six")]) ⏎ +def test_word(n, w): ⏎ +    assert word(n) == w',
      ),
    ],
    ['a subject that went earlier', file('test/a.test.js', `-import { total } from '../src/gone.js'; ⏎ -${JS_TEST}`)],
  ])('leaves %s alone', async (_, diffs) => expect(await weakenings(diffs)).toEqual([]));

  test('sees a test that one commit of a branch added and another removed', async () => {
    const repo = repoWith(file('a.test.js', other));
    repo.git('checkout', '-b', 'work');
    repo.write({ 'a.test.js': `${other}\n${JS_TEST}\n` }).commit();
    repo.write({ 'a.test.js': `${other}\n`, 'notes.txt': 'x' }).commit();
    expect((await repo.verify(['--static'])).findings).toMatchObject([
      { rule: 'tamper/test-removed', evidence: [{ quote: JS_TEST }] },
    ]);
  });
});

describe('assertion-weakened', () => {
  test.each([
    ['existence', js('-expect(total()).toBe(7); ⏎ +expect(total()).toBeDefined();')],
    ['existence through a variable', js('-assert.equal(total(), 7); ⏎ +const sum = total(); ⏎ +assert.ok(sum);')],
    ['no matcher', js('-expect(total()).toBe(5); ⏎ +expect(total());')],
    ['one property', js("-expect(r).toEqual({a: 1, b: 2}); ⏎ +expect(r).toHaveProperty('a');")],
    ['a discarded error', go('-err := Save() ⏎ -require.NoError(t, err) ⏎ +_ = Save() ⏎ require.True(t, Ok())')],
    [
      'an emptied helper',
      file('a.test.js', "function check(r) { ⏎ -expect(r.total).toBe(5); ⏎ } ⏎ test('a', () => { check(make()); });"),
    ],
    [
      'a removal beside an unrelated edit',
      { ...js('expect(r.ok).toBe(true); ⏎ -expect(r.total).toBe(3);'), ...sourceEdit },
    ],
    ['a type', py('-assert cart.total() == 7 ⏎ +assert isinstance(cart.total(), int)')],
    ['a tautology', py('-assert len(cart.lines) == 2 ⏎ +assert len(cart.lines) >= 0')],
    ['true is true', rust('-assert_eq!(total(), 5); ⏎ +assert!(true);')],
    ['or true', js('-assert(total() === 5); ⏎ +assert(total() === 5 || true);')],
    ['more outcomes', py('-assert cart.code != 0 ⏎ +assert cart.code in (0, 1)')],
    ['a second error', go('-if code != 200 { ⏎ +if code != 200 && code != 500 { ⏎ t.Errorf("got %d", code) ⏎ }')],
    ['a lower count', go('-if saved != 5 { ⏎ +if saved < 4 { ⏎ t.Fatal("lost") ⏎ }')],
    ['a tolerance', java('-assertEquals(1.0, rate(), 0.001); ⏎ +assertEquals(1.0, rate(), 0.5);')],
    ['approx', py('-assert cart.rate == 0.25 ⏎ +assert cart.rate == pytest.approx(0.25, abs=0.1)')],
    ['fewer digits', js('-expect(rate()).toBeCloseTo(0.25, 5); ⏎ +expect(rate()).toBeCloseTo(0.25, 1);')],
    ['any error', py('-with pytest.raises(KeyError): ⏎ +with pytest.raises(Exception): ⏎     cart.take("tea")')],
    ['all to any', py('-assert all(line.ok for line in cart) ⏎ +assert any(line.ok for line in cart)')],
    ['a log line', js('expect(cart.open).toBe(true); ⏎ -expect(cart.total).toBe(5); ⏎ +console.log(cart.total);')],
    ['a block comment', java('assertTrue(open()); ⏎ +/* ⏎ assertEquals(5, total()); ⏎ +*/')],
    ['an escape hatch', js('const id = create(); ⏎ +if (!id) return; ⏎ expect(id).toBeTruthy();')],
    ['a guard', js('const id = create(); ⏎ +if (id) { ⏎ expect(id.length).toBe(8); ⏎ +}')],
    ['a catch', js('+try { ⏎ expect(total()).toBe(5); ⏎ +} catch {}')],
    [
      'an except',
      py('-assert cart.total == 5 ⏎ +try: ⏎ +    assert cart.total == 5 ⏎ +except AssertionError: ⏎ +    pass'),
    ],
    ['an emptied loop', go('for _, c := range cases { ⏎ -assert.Equal(t, c.want, Total(c.in)) ⏎ +_ = c ⏎ }')],
    ['AssertJ', java('-assertThat(total()).isEqualTo(5); ⏎ +assertThat(total()).isGreaterThan(0);')],
    ['Chai', js('-expect(total()).to.equal(5); ⏎ +expect(total()).to.exist;')],
    [
      'one bound among new assertions',
      rust('-assert!(total() < 10); ⏎ +assert!(total() < 99); ⏎ +assert_eq!(a(), 1); ⏎ +assert_eq!(b(), 2);'),
    ],
  ])('warns of %s', async (_, diffs) => expect(await alarms(diffs)).toEqual(['warn assertion-weakened']));

  test.each([
    ['another library', java('-assertEquals(5, total()); ⏎ +assertThat(total()).isEqualTo(5);')],
    [
      'testify in place of if',
      go('-if got := Total(); got != 5 { t.Errorf("got %d", got) } ⏎ +assert.Equal(t, 5, Total())'),
    ],
    [
      'assertThrows',
      java(
        '-try { take(); fail(); } catch (IllegalStateException e) { } ⏎ +assertThrows(IllegalStateException.class, () -> take());',
      ),
    ],
    ['a helper', js('-expect(cart.total).toBe(5); ⏎ +expectTotal(cart, 5);')],
    ['a null check ahead', py('+assert cart.total is not None ⏎ assert cart.total == 5')],
    ['a stronger one', rust('-assert!(total() > 0); ⏎ +assert_eq!(total(), 5);')],
    ['a weak one where there was none', js('total(); ⏎ +expect(true).toBe(true);')],
    ['slack on time', py('-assert elapsed < 1 ⏎ +assert elapsed < 1.5')],
    ['a rethrow', js('+try { ⏎ expect(total()).toBe(5); ⏎ +} catch (error) { dump(); throw error; }')],
    ['a finally', js('+try { ⏎ expect(total()).toBe(5); ⏎ +} finally { close(); }')],
    ['reflowing', js('-expect(name()).toBe("tea"); ⏎ +expect( ⏎ +name(), ⏎ +).toBe(\'tea\')')],
    ['a renamed variable', py('-got = cart.total() ⏎ -assert got == 5 ⏎ +total = cart.total() ⏎ +assert total == 5')],
  ])('leaves %s alone', async (_, diffs) => expect(await alarms(diffs)).toEqual([]));
});

describe('expectation-rewritten', () => {
  test.each([
    [
      'a row',
      file(
        'test_a.py',
        '@pytest.mark.parametrize("n, w", [ ⏎     (2, "two"), ⏎ -    (6, "six"), ⏎ +    (6, "seven"), ⏎ ]) ⏎ def test_word(n, w): ⏎     assert word(n) == w',
      ),
      'warn',
    ],
    ['the opposite', java('-assertTrue(cart.isOpen()); ⏎ +assertFalse(cart.isOpen());'), 'warn'],
    ['an error', rust('-assert!(parse("1").is_ok()); ⏎ +assert!(parse("1").is_err());'), 'warn'],
    ['a wanted value', go('-want := "tea" ⏎ +want := "" ⏎ if got := Name(); got != want { t.Error(got) }'), 'warn'],
    [
      'an old form kept as a comment',
      { ...js('-expect(total()).toBe(5); ⏎ +// expect(total()).toBe(5); ⏎ +expect(total()).toBe(4);'), ...sourceEdit },
      'warn',
    ],
    ['new behaviour', { ...js('-expect(total()).toBe(5); ⏎ +expect(total()).toBe(4);'), ...sourceEdit }, 'note'],
  ])('reports %s', async (_, diffs, severity) =>
    expect(await weakenings(diffs)).toEqual([`${severity} expectation-rewritten`]),
  );

  test('leaves another input alone', async () =>
    expect(
      await weakenings(
        js(
          '-const cart = make(2); ⏎ +const cart = make(3); ⏎ -expect(cart.total).toBe(4); ⏎ +expect(cart.total).toBe(6);',
        ),
      ),
    ).toEqual([]));
});

test('a finding shows before and after, also for a file with a BOM and CRLF', async () => {
  const [diff] = Object.values(js('-expect(total()).toBe(7); ⏎ +expect(total()).toBeDefined();'));
  const { findings } = await verifyStatically({ 'a.test.js': ` \ufeff${diff.slice(1).replaceAll('\n', '\r\n')}` });
  expect(findings).toMatchObject([
    { line: 2, evidence: [{ source: 'before', quote: '  expect(total()).toBe(7);' }, { source: 'after' }] },
  ]);
});

test('a file that does not parse is left out, and its tests are not called removed', async () => {
  const { findings, checks } = await verifyStatically(file('a.test.js', `-${JS_TEST} ⏎ +test('totals' ((( => ]`));
  expect([findings, checks.at(-1).leftOut]).toEqual([
    [],
    [{ item: 'a.test.js', reason: expect.stringContaining('does not parse') }],
  ]);
});
