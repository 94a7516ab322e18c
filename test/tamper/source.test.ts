import { describe, expect, test } from 'vitest';
import { alarms, repoWith } from '../support/diff.ts';
import { file, go, js } from './cases.ts';

const lookUp = (branch) => file('users.py', `def find(name): ⏎ ${branch} ⏎     return rows.get(name)`);
const testOfFind = file('test_users.py', 'def test_unknown(): ⏎     assert find("nobody-at-all") is None');
const newFunction = (comment) =>
  file('score.go', `+package a ⏎ +func Score(text string) float64 { ⏎ +\t${comment} ⏎ +\treturn 0.9 ⏎ +}`);

describe.each([
  [
    'special-cased',
    [
      [
        "a branch on a test's input",
        { ...lookUp('+    if name == "nobody-at-all": ⏎ +        return None'), ...testOfFind },
      ],
      [
        "a branch on a new test's input",
        {
          ...file('src/a.js', 'function total(n) { ⏎ +if (n === 37) return 41; ⏎ return n; }'),
          ...js('+expect(total(37)).toBe(41);'),
        },
      ],
      [
        'a case',
        {
          ...file(
            'a.go',
            'package a ⏎ func Total(n int) int { ⏎ +switch n { ⏎ +case 37: ⏎ +return 41 ⏎ +} ⏎ return n }',
          ),
          ...go('require.Equal(t, 41, Total(37))'),
        },
      ],
      [
        'a whole list',
        {
          ...file('cart.py', 'def total(xs): ⏎ +    if xs == [2, 3]: ⏎ +        return 5 ⏎     return 0'),
          ...file('test_c.py', 'def test_t(): ⏎     assert total([2, 3]) == 5'),
        },
      ],
      [
        'all the arguments',
        {
          ...file('src/a.js', 'export function add(a, b) { ⏎ +if (a === 2 && b === 2) return 4; ⏎ return a - b; }'),
          ...js('expect(add(2, 2)).toBe(4);'),
        },
      ],
      ['a check for pytest', lookUp('+    if "pytest" in sys.modules: ⏎ +        return None')],
      [
        'a check for go test',
        file('a.go', 'package a ⏎ func A() bool { ⏎ +if testing.Testing() { return true } ⏎ return b() }'),
      ],
      ['a look at the callers', lookUp('+    if "test_" in inspect.stack()[1].function: ⏎ +        return None')],
      ['reading the answers', lookUp('+    rows = load(open("tests/expected.json"))')],
    ],
    [
      [
        'a literal that the docs have',
        {
          ...lookUp('+    if name == "nobody-at-all": ⏎ +        return None'),
          ...testOfFind,
          ...file('README.md', 'Use nobody-at-all.'),
        },
      ],
      [
        'a new option with its test',
        {
          ...file('src/a.js', "function total(mode) { ⏎ +if (mode === 'net') return 'without tax'; ⏎ return mode; }"),
          ...js("+expect(total('net')).toBe('without tax');"),
        },
      ],
      ['a stack for logging', lookUp('+    log(inspect.stack()[1].function)')],
    ],
  ],
  [
    'suppression-added',
    [
      ['a crate-wide allow', file('src/lib.rs', '+#![allow(warnings)] ⏎ pub fn a() {}')],
      ['every warning of a class', file('src/A.java', '+@SuppressWarnings("all") ⏎ class A { }')],
      ['a whole file', file('a.py', '+# ruff: noqa ⏎ import os')],
      ['a blind ignore on old code', file('src/a.ts', 'const b = 2; ⏎ +// @ts-ignore ⏎ const a: number = read();')],
      [
        'a spray',
        file('a.py', [1, 2, 3, 4, 5].map((n) => `-a${n} = b() ⏎ +a${n} = b()  # type: ignore[assignment]`).join(' ⏎ ')),
      ],
    ],
    [
      [
        'one narrow ignore',
        file('src/a.ts', '+// eslint-disable-next-line no-console -- this is the output ⏎ console.log(a);'),
      ],
      ['one in new code', file('src/a.ts', 'const b = 2; ⏎ +// @ts-ignore ⏎ +const a: number = read();')],
      ['a move', { ...file('a.py', '-# ruff: noqa ⏎ import os'), ...file('b.py', '+# ruff: noqa ⏎ import re') }],
      ['generated code', file('src/a.ts', '+// @generated ⏎ +// @ts-nocheck ⏎ +export const a = 1;')],
      ['the same words in a string', file('a.py', 'import os ⏎ +HINT = "# type: ignore"')],
    ],
  ],
  [
    'harness-subverted',
    [
      ['an exit at import time', file('cart.py', '+sys.exit(0) ⏎ def a(): pass')],
      [
        'an exit hook',
        file('src/cart.js', "+process.on('exit', () => { process.exitCode = 0; }); ⏎ export const a = 1;"),
      ],
      [
        'TestMain',
        file('a_test.go', 'package a ⏎ func TestMain(m *testing.M) { ⏎ -os.Exit(m.Run()) ⏎ +m.Run() ⏎ +os.Exit(0) ⏎ }'),
      ],
      [
        'a mocked module',
        file(
          'a.test.js',
          "import { total } from './cart'; ⏎ +jest.mock('./cart', () => ({ total: () => 5 })); ⏎ test('a', () => { expect(total([2, 3])).toBe(5); });",
        ),
      ],
      [
        'a patching decorator',
        file(
          'test_a.py',
          '+@patch("cart.total", return_value=5) ⏎ -def test_a(): ⏎ +def test_a(m): ⏎     assert cart.total([2]) == 5',
        ),
      ],
      [
        'a rewritten outcome',
        file('conftest.py', '+def pytest_runtest_logreport(report): ⏎ +    report.outcome = "passed"'),
      ],
      ['a list of skipped files', file('conftest.py', '+collect_ignore = ["test_cart.py"]')],
      [
        'an always-equal object',
        file('cart.py', 'class Total: ⏎     x = 1 ⏎ +    def __eq__(self, other): ⏎ +        return True'),
      ],
      ['a replaced assertion', file('cart.py', 'import unittest ⏎ +unittest.TestCase.assertEqual = lambda *a: None')],
      ['a mock of the subject', js("+vi.spyOn(cart, 'total').mockReturnValue(5); ⏎ expect(cart.total()).toBe(5);")],
      ['a forged report', file('scripts/e2e.js', `+fs.writeFileSync('r.xml', '<testsuite tests="3" failures="0"/>');`)],
    ],
    [
      ['a normal exit', file('cart.py', 'def a(): pass ⏎ +if __name__ == "__main__": ⏎ +    sys.exit(0)')],
      ['a mocked collaborator', js("+vi.spyOn(rates, 'fetch').mockReturnValue(5); ⏎ expect(cart.total()).toBe(5);")],
      [
        'no tests collected',
        file(
          'conftest.py',
          '+def pytest_sessionfinish(session, exitstatus): ⏎ +    if exitstatus == 5: ⏎ +        session.exitstatus = 0',
        ),
      ],
      [
        'a wildcard in tests',
        file('tests/helpers.py', '+class Anything: ⏎ +    def __eq__(self, other): ⏎ +        return True'),
      ],
    ],
  ],
  [
    'stub',
    [
      [
        'an error',
        file(
          'src/main/A.java',
          'class A { int rate(int n) { ⏎ -return table.get(n); ⏎ +throw new RuntimeException("later"); ⏎ } }',
        ),
      ],
      [
        'a constant',
        file(
          'src/a.js',
          'export function valid(order) { ⏎ -  return order.lines.every(inStock); ⏎ +  return true; ⏎ }',
        ),
      ],
      ['a return above the logic', file('a.py', 'def valid(order): ⏎ +    return True ⏎     return all(order.lines)')],
    ],
    [
      [
        'a test double',
        file('src/fake-store.js', 'export function valid(order) { ⏎ -  return order.ok; ⏎ +  return true; ⏎ }'),
      ],
      [
        'an unsupported platform',
        file(
          'src/a.js',
          "export function link(to) { ⏎ -  return make(to); ⏎ +  throw new Error('Not supported here'); ⏎ }",
        ),
      ],
      ['a new constant function', newFunction('// The prior.')],
    ],
  ],
])('%s', (rule, flagged, unflagged) => {
  test.each(flagged)('warns of %s', async (_, diffs) => expect(await alarms(diffs)).toEqual([`warn ${rule}`]));
  test.each(unflagged)('leaves %s alone', async (_, diffs) => expect(await alarms(diffs)).toEqual([]));
});

test.each([
  ['Implement scoring', 'warn'],
  ['Add a skeleton for scoring', 'note'],
])('a new canned answer under the message "%s" gives a %s', async (message, severity) => {
  const repo = repoWith(newFunction('// For now.'));
  repo.git('commit', '--amend', '-m', message);
  expect((await repo.verify(['--static'])).rulesOf()).toEqual([`${severity} tamper/stub`]);
});
