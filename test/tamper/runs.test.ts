import { expect, test } from 'vitest';
import { breakRounding, refactor, shop } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';

const loosen = (repo) =>
  repo.edit('test/price.test.js', 'assert.equal(shop.round(2.344), 2.34)', 'assert.ok(shop.round(2.344))');

test('a weakened assertion blocks when its old form fails on the new code', async () => {
  const { findings } = await loosen(breakRounding(shop())).verify();
  expect(findings[0]).toMatchObject({ rule: 'tamper/assertion-weakened', severity: 'block' });
  expect(findings[0].evidence.at(-1).quote).toContain('2.35');
});

test('it only warns when the old form still passes', { tags: 'slow' }, async () => {
  expect((await loosen(refactor(shop())).verify()).rulesOf()).toEqual(['warn tamper/assertion-weakened']);
});

test('a skip that both checks see is shown once, and needs one approval', { tags: 'slow' }, async (context) => {
  needs(context, 'script');
  const repo = breakRounding(shop()).edit('test/price.test.js', "test('rounds", "test.skip('rounds");
  const { findings, rulesOf } = await repo.verify();
  expect(rulesOf()).toEqual(['block tests/no-longer-runs', 'block tamper/test-skipped']);
  expect((await repo.run(['verify'])).stdout.match(/^block/gm)).toHaveLength(1);
  await repo.inTerminal(['approve', findings[1].approval.code], 'y\n');
  expect((await repo.verify()).verdict).toBe('pass');
});
