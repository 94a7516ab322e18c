// @module-tag slow
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { breakRounding, ROUNDS, refactor, shop, TAXES, testFile } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';

async function service() {
  const server = createServer((_, response) => response.end('100'));
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close());
  return { port: server.address().port, stop: () => new Promise((closed) => server.close(closed)) };
}

const price = (port) => `Number(await (await fetch('http://localhost:${port}')).text())`;
const failing = (port) => `test('taxes a stored price', async () => assert.equal(shop.withTax(${price(port)}), 120));`;
const skipping = (port) => `test('taxes a stored price', async (t) => {
  let stored;
  try { stored = ${price(port)}; } catch { return t.skip('no store'); }
  assert.equal(shop.withTax(stored), 120);
});`;
const withStore = (written, more = {}) => shop({ 'test/price.test.js': testFile(ROUNDS, written), ...more });
const breakTax = (repo) => repo.edit('src/price.js', '1.2', '1.3');

test.for([
  ['fail', failing],
  ['skip', skipping],
])('tests that %s for want of a service give unknown, and the advice works', async ([, written], context) => {
  needs(context, 'bubblewrap');
  const { port } = await service();
  const { verdict, check, findings } = await breakTax(withStore(written(port))).verify();
  expect([verdict, findings]).toEqual(['unknown', []]);
  expect(check.tests.unknown[0].reason).toContain(`"taxes a stored price") tried to reach port ${port}`);
  const setting = /`(.*)`/.exec(check.tests.unknown[0].next)[1];
  const opened = withStore(written(port), { 'readback.yaml': setting });
  expect((await refactor(opened).verify()).verdict).toBe('pass');
  expect((await breakTax(opened).verify()).rulesOf()).toEqual(['block tests/failing']);
});

test('another failure still blocks', async (context) => {
  needs(context, 'bubblewrap');
  const { rulesOf } = await breakRounding(withStore(failing((await service()).port))).verify();
  expect(rulesOf()).toEqual(['block tests/failing']);
});

test('a service that does not run here changes nothing', async (context) => {
  needs(context, 'bubblewrap');
  const [stopped] = [await service(), await service()];
  await stopped.stop();
  expect((await refactor(withStore(skipping(stopped.port))).verify()).verdict).toBe('pass');
});

test('only the listed ports open, and only by the settings of the base', async (context) => {
  needs(context, 'bubblewrap');
  const [listed, other] = [await service(), await service()];
  const repo = withStore(failing(other.port) + TAXES, { 'readback.yaml': `sandbox: { ports: [${listed.port}] }` });
  refactor(repo).write({ 'readback.yaml': `sandbox: { ports: [${listed.port}, ${other.port}] }` });
  const { check, findings } = await repo.verify();
  expect(check.tests.unknown[0].reason).toContain(`port ${other.port}`);
  expect(findings[0].message).toContain(`port ${other.port} is open`);
});
