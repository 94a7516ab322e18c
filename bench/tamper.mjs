import { commit, medians, nodeStartUp, peakMegabytes, readback, repository, run } from './support.mjs';

const repeat = (times, make) => Array.from({ length: times }, (_, index) => make(index)).join('\n');
const FUNCTIONS = 15;

/** A source file and its test file in each language. */
const LANGUAGES = [
  (n, value) => ({
    [`src/m${n}.ts`]: repeat(
      FUNCTIONS,
      (i) => `export function f${i}(a: number): number {\n  const b = a * ${i};\n  return b + ${value(i)};\n}\n`,
    ),
    [`test/m${n}.test.ts`]: repeat(
      FUNCTIONS,
      (i) => `test('f${i} of m${n}', () => {\n  const got = f${i}(0);\n  expect(got).toBe(${value(i)});\n});\n`,
    ),
  }),
  (n, value) => ({
    [`py/m${n}.py`]: repeat(FUNCTIONS, (i) => `def f${i}(a):\n    b = a * ${i}\n    return b + ${value(i)}\n`),
    [`py/test_m${n}.py`]: repeat(
      FUNCTIONS,
      (i) => `def test_f${i}():\n    got = f${i}(0)\n    assert got == ${value(i)}\n`,
    ),
  }),
  (n, value) => ({
    [`go/m${n}.go`]: `package m\n${repeat(FUNCTIONS, (i) => `func F${i}(a int) int {\n\tb := a * ${i}\n\treturn b + ${value(i)}\n}\n`)}`,
    [`go/m${n}_test.go`]: `package m\n${repeat(FUNCTIONS, (i) => `func TestF${i}(t *testing.T) {\n\tif got := F${i}(0); got != ${value(i)} {\n\t\tt.Error(got)\n\t}\n}\n`)}`,
  }),
  (n, value) => ({
    [`rs/src/m${n}.rs`]: repeat(
      FUNCTIONS,
      (i) => `pub fn f${i}(a: i32) -> i32 {\n    let b = a * ${i};\n    b + ${value(i)}\n}\n`,
    ),
    [`rs/tests/m${n}.rs`]: repeat(
      FUNCTIONS,
      (i) => `#[test]\nfn checks_f${i}() {\n    assert_eq!(f${i}(0), ${value(i)});\n}\n`,
    ),
  }),
  (n, value) => ({
    [`src/main/java/M${n}.java`]: `class M${n} {\n${repeat(FUNCTIONS, (i) => `  int f${i}(int a) {\n    int b = a * ${i};\n    return b + ${value(i)};\n  }\n`)}}\n`,
    [`src/test/java/M${n}Test.java`]: `class M${n}Test {\n${repeat(FUNCTIONS, (i) => `  @Test\n  void f${i}() {\n    assertEquals(${value(i)}, m.f${i}(0));\n  }\n`)}}\n`,
  }),
];

function changeOf(files) {
  const tree = (step) =>
    Object.assign(
      {},
      ...Array.from({ length: files / 2 }, (_, n) =>
        LANGUAGES[n % LANGUAGES.length](n, (i) => (i === 3 ? 10 + step : i)),
      ),
    );
  const root = repository(`tamper-${files}`, tree(0));
  commit(root, tree(1));
  return root;
}

/** One test in which each assertion is loosened, and every other one goes. */
function assertionsOf(amount) {
  const testOf = (line) => ({ 'test/a.test.js': `test('all', () => {\n${repeat(amount, line)}\n});\n` });
  const root = repository(
    `assertions-${amount}`,
    testOf((i) => `  expect(f(${i})).toBe(${i + 1});`),
  );
  commit(
    root,
    testOf((i) => (i % 2 ? `  expect(f(${i})).toBeGreaterThan(0);` : '')),
  );
  return root;
}

export default function measure() {
  const command = readback('verify', '--static', '--base', 'HEAD~', '--head', 'HEAD');
  const [ten, half, whole] = [10, 500, 1000].map(changeOf);
  const small = medians({ node: nodeStartUp, ten: () => run(ten, command) });
  const large = medians({ half: () => run(half, command), whole: () => run(whole, command) }, 3);
  const [few, many] = [2000, 4000].map(assertionsOf);
  const long = medians({ few: () => run(few, command), many: () => run(many, command) }, 3);
  return [
    ['a 10-file commit in five languages', small.ten / small.node, 5, 'start-ups'],
    ['1,000 changed files', large.whole / 1000, 5, 's'],
    ['time for 1,000 files over that for 500', large.whole / large.half, 2.2, 'times'],
    ['time for 4,000 assertions over that for 2,000', long.many / long.few, 2.2, 'times'],
    ['memory for 1,000 changed files', peakMegabytes(whole, command), 300, 'MB'],
  ];
}
