// @module-tag slow
import { expect, test } from 'vitest';
import { runnerModules } from '../support/toolchains.ts';
import { assertUnhooked, run } from './project.ts';

function runAva(context, files: Record<string, string>, options = '') {
  // Point this at another node_modules to try other versions.
  const modules = process.env.RUNNER_MODULES ?? runnerModules(context);
  const manifest = { 'package.json': '{"ava":{"failFast":true}}' };
  return run({ ...manifest, ...files }, `ln -s "$MODULES" node_modules && node_modules/.bin/ava ${options}`, {
    env: { MODULES: modules },
  });
}
const testFile = (body: string) => `const test = require('ava');\n${body}`;

test('names each test, and goes on after a failure', async (context) => {
  const files = {
    'test/a.js': testFile(`test.serial('adds', (t) => t.is(2, 3));
      test('works', (t) => { ${assertUnhooked}; t.pass(); });
      test.skip('waits', (t) => t.pass());
      test.failing('known', (t) => t.fail());`),
    'test/b.js': testFile("require('./missing');"),
    'test/c.js': testFile("test.before(() => { throw new Error('no database'); }); test('reads', (t) => t.pass());"),
  };
  const result = await runAva(context, files, '--tap --fail-fast');
  expect(result.summary.toSorted(), result.output).toEqual([
    'failed test/a.js > adds',
    'failed test/b.js',
    'failed test/c.js',
    'passed test/a.js > works',
    'skipped test/a.js > known',
    'skipped test/a.js > waits',
  ]);
  expect(result).toMatchObject({ exitCode: 1, runners: ['ava'] });
  expect(result.endedEarly).toBeUndefined();
  expect(result.failure('adds')).toMatchObject({ line: 2, message: expect.stringContaining('- 2') });
  expect(result.failure('test/c.js')?.message).toContain('no database');
});

test('fails a file that exits with 0', async (context) => {
  const result = await runAva(context, { 'test.js': testFile("test('leaves', () => process.exit(0));") });
  expect(
    result.tests.map(({ status }) => status),
    result.output,
  ).toEqual(['failed']);
});
