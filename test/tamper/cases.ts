/** Wraps the lines of a diff, written with ` ⏎ ` between them, in one test of a language. */
const linesOf = (diff, indent = '') =>
  diff
    .split(' ⏎ ')
    .map((line) => (/^[-+]/.test(line) ? `${line[0]}${indent}${line.slice(1)}` : ` ${indent}${line}`))
    .join('\n');

export const file = (path, diff) => ({ [path]: linesOf(diff) });
export const js = (diff) => ({ 'test/cart.test.js': ` test('totals', async (t) => {\n${linesOf(diff, '  ')}\n });` });
export const py = (diff) => ({
  'tests/test_cart.py': ` def test_totals(self):\n     cart = make()\n${linesOf(diff, '    ')}`,
});
export const go = (diff) => ({
  'cart_test.go': ` package cart\n func TestTotals(t *testing.T) {\n${linesOf(diff, '\t')}\n }`,
});
export const rust = (diff) => ({
  'src/cart.rs': ` pub fn total() -> u32 { 5 }\n #[cfg(test)]\n mod tests {\n     #[test]\n     fn totals() {\n${linesOf(diff, '        ')}\n     }\n }`,
});
export const java = (diff) => ({
  'src/test/java/CartTest.java': ` class CartTest {\n   @Test void totals() {\n${linesOf(diff, '    ')}\n   }\n }`,
});
export const sourceEdit = file(
  'src/stock.js',
  '-export const level = () => read(); ⏎ +export const level = () => reread();',
);
