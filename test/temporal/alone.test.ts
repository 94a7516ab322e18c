// @module-tag slow
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { bounded } from '../../src/features/run/protocol/travel.ts';
import { DONE, delegate } from '../run/delegate.ts';
import { tempFolder } from '../support/repo.ts';

test("without Temporal's packages, asking for it gives exit 2 and the install command", async () => {
  const installed = tempFolder();
  for (const name of ['dist', 'package.json'])
    cpSync(name, join(installed, name), { recursive: true, filter: (path) => !path.includes('.cache') });
  mkdirSync(join(installed, 'node_modules'));
  symlinkSync(resolve('node_modules/libsql'), join(installed, 'node_modules/libsql'));
  const { repo, file } = delegate([[DONE]]);
  for (const [args, peer] of [
    [['run', file], 'client'],
    [['worker'], 'worker'],
  ]) {
    const { code, stderr } = await repo.start(process.execPath, [
      join(installed, 'dist/cli.cjs'),
      ...args,
      '--temporal',
      'localhost:7233',
    ]).done;
    expect([code, stderr]).toEqual([2, expect.stringContaining(`npm install -g @temporalio/${peer}@`)]);
  }
});

test('a huge verdict is cut for the history, and says so', () => {
  const findings = Array.from({ length: 5000 }, (_, index) => ({ id: String(index) }));
  const { verdict } = bounded({
    type: 'judge',
    verdict: { verdict: 'block', findings, checks: [{ details: [], leftOut: [] }] },
  });
  expect(verdict).toMatchObject({
    verdict: 'block',
    findings: { length: 50 },
    checks: [{ leftOut: [{ item: '4950 more findings' }] }],
  });
});
