// @module-tag slow
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runnerModules } from '../support/toolchains.ts';
import { assertUnhooked, run } from './project.ts';

const price = `describe('price', () => {
  it('rounds', () => { ${assertUnhooked.replaceAll('\n', ' ')} });
  it('adds', () => { throw new Error('2 is not 3'); });
  it.skip('later', () => {});
});`;
const passing = "it('works', () => {});";
const priceResults = [
  'passed test/price.test.js > price > rounds',
  'failed test/price.test.js > price > adds',
  'skipped test/price.test.js > price > later',
];

describe.each([
  { runner: 'vitest', script: 'vitest --globals --watch --bail 1' },
  { runner: 'jest', script: 'jest --watchAll --bail' },
  { runner: 'mocha', script: 'mocha --watch --bail' },
])('$runner', ({ runner, script }) => {
  const manifest = { 'package.json': JSON.stringify({ scripts: { test: script } }) };

  test('reports each test from under npm, without watching or bailing', { tags: 'everyday' }, async () => {
    const result = await run({ ...manifest, 'test/price.test.js': price, 'test/z.test.js': passing }, 'npm test');
    expect(result.summary, result.output).toEqual([...priceResults, 'passed test/z.test.js > works']);
    expect(result).toMatchObject({ runners: [runner], exitCode: 1 });
    expect(result.endedEarly).toBeUndefined();
    expect(result.failure('adds')).toMatchObject({ file: 'test/price.test.js', line: 3, message: 'Error: 2 is not 3' });
    expect(result.output).toContain('2 is not 3');
  });

  test('fails a file that does not load', async () => {
    const result = await run({ ...manifest, 'test/a.test.js': "throw new Error('no config');" }, script);
    expect(result.summary, result.output).toEqual(['failed test/a.test.js']);
    expect(result.failure('test/a.test.js')?.message).toContain('no config');
  });

  test('runs only the focused files', async () => {
    const files = { ...manifest, 'test/price.test.js': price, 'test/z.test.js': passing };
    const result = await run(files, script, { focus: { files: ['test/z.test.js'] }, sandboxed: true });
    expect(result.summary, result.output).toEqual(['passed test/z.test.js > works']);
    expect(result.endedEarly).toBeUndefined();
    expect(existsSync(join(result.stage.cache, 'jest'))).toBe(runner === 'jest');
  });

  test('tells a project without tests from a run that was cut short', async () => {
    const result = await run(manifest, script);
    expect(result).toMatchObject({ runners: [runner], tests: [] });
    expect(result.endedEarly).toBeUndefined();
  });
});

test.for(['jest -i', 'mocha'])('%s ends early when the code under test exits with 0', async (command) => {
  const result = await run({ 'package.json': '{}', 'test/a.test.js': "it('leaves', () => process.exit(0));" }, command);
  expect(result.exitCode).toBe(0);
  expect(result.endedEarly).toMatch(/stopped before/);
});

test('vitest shows failing hooks, unhandled errors and expected failures', async () => {
  const file = `describe('db', () => { afterAll(() => { throw new Error('no db'); }); it('reads', () => {}); });
    it.fails('known', () => { throw new Error('known'); });
    it('leaks', async () => { Promise.reject(new Error('leaked')); await new Promise((done) => setTimeout(done, 20)); });`;
  const result = await run({ 'a.test.js': file }, 'vitest run --globals');
  expect(result.summary, result.output).toEqual([
    'failed a.test.js > db',
    'passed a.test.js > db > reads',
    'skipped a.test.js > known',
    'passed a.test.js > leaks',
    'failed a.test.js',
  ]);
  expect(result.endedEarly).toBeUndefined();
});

test('mocha reports once when it hands over to other processes', async () => {
  const files = { 'test/price.test.js': price, 'test/z.test.js': passing };
  const result = await run(files, 'mocha --no-warnings --parallel --jobs 2');
  expect(result.summary, result.output).toEqual([...priceResults, 'passed test/z.test.js > works']);
  expect(result.endedEarly).toBeUndefined();
});

test('several runners in one command all report, and a runner that a test starts does not', async () => {
  const files = {
    'a/test/outer.js':
      "it('spawns', () => { require('child_process').spawnSync('mocha', ['inner.js']); }).timeout(20000);",
    'a/inner.js': "it('fixture', () => { throw new Error('meant to fail'); });",
    'b/x.test.js': "require('node:test')('other', () => {});",
  };
  const result = await run(
    files,
    '(cd a && mocha) && (cd b && node --test --test-reporter=junit --test-reporter-destination="$READBACK_RESULTS/b.xml")',
  );
  expect(result.summary, result.output).toEqual(['passed a/test/outer.js > spawns', 'passed b/x.test.js > other']);
  expect(result.runners).toEqual(['mocha', 'node:test']);
});

test.each([
  ['--color -r run test', '--no-bail --color -r run test'],
  ['--filter test --bail test:unit', '--no-bail --filter test test:unit'],
  ['test -r', 'test -r'],
  ['-r run build', '-r run build'],
])('pnpm %s runs as pnpm %s', async (given, expected) => {
  const result = await run({ 'pnpm.cjs': "console.log(process.argv.slice(2).join(' '));" }, `node pnpm.cjs ${given}`);
  expect(result.output.trim()).toBe(expected);
});

test("leaves Vitest's placeholder error out of a time-out", async () => {
  const result = await run({ 'a.test.js': "it('waits', () => new Promise(() => {}), 20);" }, 'vitest --globals');
  expect(result.failure('waits')?.message, result.output).toContain('timed out');
  expect(result.failure('waits')?.message).not.toContain('STACK_TRACE_ERROR');
});

test('reads a Vitest from before --bail', { tags: 'slow' }, async (context) => {
  const files = { 'a.test.js': "import { expect, test } from 'vitest'; test('adds', () => expect(2).toBe(3));" };
  const env = { MODULES: runnerModules(context) };
  const result = await run(files, 'ln -s "$MODULES" node_modules && node_modules/.bin/vitest run', { env });
  expect(result.output).toContain('v0.30.1');
  expect(result.summary, result.output).toEqual(['failed a.test.js > adds']);
});
