import { expect, test } from 'vitest';
import { assertUnhooked, run } from './project.ts';

const header = "const { test, describe, it, after } = require('node:test');\n";
const price = `${header}describe('price', () => {
  it('rounds', () => { ${assertUnhooked.replaceAll('\n', ' ')} });
  it('adds', () => { throw new Error('2 is not 3'); });
  it('later', { todo: true }, () => { throw new Error('not yet'); });
});`;
const priceResults = [
  'passed a.test.js > price > rounds',
  'failed a.test.js > price > adds',
  'skipped a.test.js > price > later',
];
const passing = `${header}test('works', () => {});`;

test.for(['node --test', 'node a.test.js', 'node --test --test-force-exit'])(
  '%s reports each test',
  async (command) => {
    const result = await run({ 'a.test.js': price }, command);
    expect(result.summary, result.output).toEqual(priceResults);
    expect(result.failure('adds')).toMatchObject({ file: 'a.test.js', line: 4, message: 'Error: 2 is not 3' });
    expect(result.output).toContain('2 is not 3');
    expect(result.endedEarly ?? result.hollow).toBeUndefined();
  },
);

test('shows failing hooks and files that do not load', async () => {
  const files = {
    'a.test.js': `${header}describe('db', () => { after(() => { throw new Error('no db'); }); it('reads', () => {}); });`,
    'b.test.js': `${passing.replace('\n', "require('./missing');")}`,
  };
  const result = await run(files, 'node --test');
  expect(result.summary, result.output).toEqual([
    'passed a.test.js > db > reads',
    'failed a.test.js > db',
    'failed b.test.js',
  ]);
  expect(result.failure('b.test.js')?.message).toContain("Cannot find module './missing'");
});

test('takes a plain script for one test, even when it ends with its own exit', async () => {
  const result = await run(
    { 'test/a.js': 'process.exit(0);', 'test/b.js': "require('assert').equal(1, 2);" },
    'node --test',
  );
  expect(result.summary, result.output).toEqual(['passed test/a.js > a.js', 'failed test/b.js > b.js']);
  expect(result.hollow).toBeUndefined();
});

test.for([
  ['while a test file loads', 'node --test', `require('./source');\n${passing}`],
  [
    'in the middle of a file',
    'node --test',
    `${passing} test('leaves', async () => { await new Promise((done) => setTimeout(done, 50)); require('./source'); });`,
  ],
  ['in a plain script', 'node --test', "require('./source');"],
  ['without the runner', 'node a.test.js', `require('./source');\n${passing}`],
])('is hollow when the source exits with 0 %s', async ([, command, text]) => {
  const result = await run({ 'a.test.js': text, 'source.js': 'process.exit(0);' }, command);
  expect(result).toMatchObject({ exitCode: 0, runners: ['node:test'], hollow: true });
});

test('runs only the focused files', async () => {
  const result = await run({ 'a.test.js': price, 'b.test.js': passing }, 'node --test', {
    focus: { files: ['b.test.js'] },
  });
  expect(result.summary, result.output).toEqual(['passed b.test.js > works']);
  expect(result.hollow).toBeUndefined();
});

test("fixes the clash with a script's own reporter", async () => {
  const result = await run({ 'a.test.js': price }, 'node --test --test-reporter=tap');
  expect(result.summary, result.output).toEqual(priceResults);
  expect(result).toMatchObject({ fixes: 1, runners: ['node:test'] });
  expect(result.endedEarly).toBeUndefined();
});

test('takes the reporter away from a Node that rejects it', async () => {
  const oldNode = `case $NODE_OPTIONS in *--test-reporter*) echo 'node: --test-reporter= is not allowed in NODE_OPTIONS'; exit 9;; esac`;
  expect(await run({}, oldNode)).toMatchObject({ fixes: 1, exitCode: 0 });
});

test('leaves other Node programs to their exit code', async () => {
  const result = await run({ 'check.js': 'console.log(process.argv.length); process.exit(0);' }, 'node check.js');
  expect(result).toMatchObject({ output: '2\n', runners: [], tests: [] });
});
