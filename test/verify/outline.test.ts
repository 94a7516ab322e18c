import { expect, test } from 'vitest';
import { changedFunctions } from '../../src/languages/outline.ts';

const TOP = undefined;
const edit = (path, text, from, to, keepsTypes = false) => {
  expect(text).toContain(from);
  return changedFunctions(path, text, text.replace(from, to), keepsTypes);
};

const TYPESCRIPT = `import { log, type Level } from './log.ts';
import type { Row } from './row.ts';
export interface Cart { rows: Row[] }
// Rates are in per cent.
const RATE = 20;
export function tax(amount: number): number {
  log('tax');
  return (amount * RATE) / 100;
}
export const label = (name) => \`a  \${name}\`;
export class Till {
  constructor() { this.sum = 0; }
  get total() { return this.sum as number; }
}
export default wrap(() => 1);
`;

test.each([
  ['a comment', 'in per cent', 'percentages', []],
  ['layout', '  return (amount', '\n\n      return   (amount', []],
  ['a type', 'amount: number): number', 'amount: number | bigint): unknown', []],
  ['an interface', 'rows: Row[]', 'rows: Row[]; id: string', []],
  ['a cast', ' as number', '', []],
  ['an import of types', "import type { Row } from './row.ts';", '', []],
  ['a body', '/ 100', '/ 10', ['tax']],
  ['space in a template', 'a  $', 'a $', ['label']],
  ['a line break that ends a statement', 'return (amount', 'return\n(amount', ['tax']],
  ['a constructor', 'this.sum = 0', 'this.sum = 1', ['Till']],
  ['a getter', 'return this.sum', 'return -this.sum', ['total']],
  ['a new private function', 'const RATE', 'function half(x) { return x / 2; }\nconst RATE', []],
  ['a new function that hides a name', 'const RATE', 'function wrap(x) { return x; }\nconst RATE', TOP],
  ['a new export', 'const RATE', 'export function half(x) { return x / 2; }\nconst RATE', TOP],
  ['a new method', '  get total', '  toString() { return 1; }\n  get total', TOP],
  ['a constant', 'RATE = 20', 'RATE = 21', TOP],
  ['a parameter', '(name) =>', '(name, more) =>', TOP],
  ['a function with no name', '() => 1', '() => 2', TOP],
  ['the last use of an import', "log('tax');", '', TOP],
  ['a comment that a tool reads', '// Rates', '// @jsx h', TOP],
  ['a syntax error', '/ 100;', '/ ) 100;', TOP],
])('TypeScript: %s', (_name, from, to, expected) => {
  expect(edit('a.ts', TYPESCRIPT, from, to)).toEqual(expected);
});

test('types count where a type checker runs with the tests', () => {
  expect(edit('a.ts', TYPESCRIPT, 'rows: Row[]', 'rows: Row', true)).toBe(TOP);
});

const PYTHON = `import click

@click.option("--rate")
def tax(amount, rate=20):
    """Adds tax."""
    # In per cent.
    if rate:
        amount += 1
    return amount

class Till:
    def rows(self):
        return [1]
`;

test.each([
  ['a comment', 'In per cent', 'A percentage', []],
  ['a body', 'amount += 1', 'amount += 2', ['tax']],
  ['indentation', '    return amount', '        return amount', ['tax']],
  ['a method', '[1]', '[2]', ['rows']],
  ['a new private function', 'class Till', 'def _half(x):\n    return x\n\nclass Till', []],
  ['a new public function', 'class Till', 'def half(x):\n    return x\n\nclass Till', TOP],
  ['a docstring', 'Adds tax', 'Adds VAT', TOP],
  ['a default', 'rate=20', 'rate=21', TOP],
  ['a decorator', '--rate', '--vat', TOP],
  ['a function that becomes a generator', 'return [1]', 'yield 1', TOP],
])('Python: %s', (_name, from, to, expected) => {
  expect(edit('a.py', PYTHON, from, to)).toEqual(expected);
});
