// @module-tag slow
import { expect, test } from 'vitest';
import { javascriptShop, suiteFor } from '../support/selection.ts';

const drilled = async (files) => (await javascriptShop('node:test', files).run(['drill'])).stdout.replace(/\s+/g, ' ');

test('the selection holds when it has every test that a broken function fails', async () => {
  expect(await drilled({})).toMatch(/Every test that fails with `tax` in src\/shop\.js broken is among those selected/);
});

test('a test that depends on a function without running it shows that the selection misses one', async () => {
  const reads = suiteFor('node:test', { 'stays short': 'String(shop.tax).length < 45' });
  expect(await drilled({ 'test/short.test.js': reads })).toMatch(
    /stays short" fails, and --affected would leave it out/,
  );
});
