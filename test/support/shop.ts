import { Repo } from './repo.ts';

export const manifest = (test, more = {}) =>
  JSON.stringify({ name: 'shop', type: 'module', scripts: { test }, ...more }, null, 2);

export const testFile = (...tests) =>
  `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport * as shop from '../src/price.js';\n\n${tests.join('\n')}`;

export const ROUNDS = "test('rounds to cents', () => {\n  assert.equal(shop.round(2.344), 2.34);\n});\n";
export const TAXES = "test('adds tax', () => {\n  assert.equal(shop.withTax(100), 120);\n});\n";
export const SOURCE =
  'export function round(amount) {\n  return Math.round(amount * 100) / 100;\n}\n\nexport function withTax(amount) {\n  return amount * 1.2;\n}\n';

/** A small project with two passing tests, committed. */
export function shop(more = {}) {
  return Repo.create({
    'package.json': manifest('node --test'),
    '.gitignore': 'node_modules\n',
    'src/price.js': SOURCE,
    'test/price.test.js': testFile(ROUNDS, TAXES),
    ...more,
  });
}

export const breakRounding = (repo) => repo.edit('src/price.js', 'Math.round', 'Math.ceil');
export const refactor = (repo) => repo.edit('src/price.js', 'amount * 1.2', '1.2 * amount');
