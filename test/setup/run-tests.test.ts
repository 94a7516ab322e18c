// @module-tag slow
import { existsSync } from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import { needs } from '../support/toolchains.ts';
import { Machine } from './machine.ts';

const INIT = ['init', '--agent', 'claude-code'];
const mayRunTests = async (machine) => (await machine.doctor()).hooks.why.includes('may run the tests');

beforeEach((context) => needs(context, 'script'));

test.for([[{}], [{ 'readback.yaml': 'timeout: 5m\r\n' }]])(
  'a yes at a terminal is in force at once, and is not asked again: %j',
  async ([files]) => {
    const machine = Machine.create(files).withoutSandbox();
    expect((await machine.inTerminal(INIT, 'y\ny\n')).stdout).toContain('gate.runTests is in force');
    expect(await mayRunTests(machine)).toBe(true);
    expect((await machine.verify(['--static'])).rulesOf('settings')).toEqual(['note settings/edited']);
    expect((await machine.inTerminal(INIT, '')).stdout).not.toContain('[y/N]');
    machine.write({ 'readback.yaml': `${machine.read('readback.yaml')}tests: false\n` });
    expect(await mayRunTests(machine)).toBe(false);
  },
);

test('where a sandbox runs them anyway nothing is asked, and elsewhere doctor says that turns are not run', async (context) => {
  needs(context, 'bubblewrap');
  const machine = Machine.create();
  await machine.inTerminal(INIT, 'y\n');
  expect([await mayRunTests(machine), existsSync(machine.path('readback.yaml'))]).toEqual([true, false]);
  expect((await machine.withoutSandbox().doctor()).hooks.why).toContain('turns are not being run');
});

test('a no is kept too, and can be changed later', { tags: 'everyday' }, async () => {
  const machine = Machine.create().withoutSandbox();
  await machine.inTerminal(INIT, 'n\ny\n');
  expect(machine.read('readback.yaml')).toBe('gate:\n  runTests: false\n');
  await machine.inTerminal([...INIT, '--run-tests'], 'y\n');
  expect(await mayRunTests(machine)).toBe(true);
});

test('--yes approves nothing, even at a terminal, and names the code that does', async () => {
  const machine = Machine.create().withoutSandbox();
  await machine.install('claude-code');
  expect(existsSync(machine.path('readback.yaml'))).toBe(false);
  const { stdout } = await machine.inTerminal([...INIT, '--yes', '--run-tests'], '');
  expect(await mayRunTests(machine)).toBe(false);
  await machine.inTerminal(['approve', /once it is committed.*readback approve (\w+)/.exec(stdout)[1]], 'y\n');
  expect(await mayRunTests(machine)).toBe(true);
});

test.for(['uncommitted', 'on a branch'])("someone else's edit, %s, is not approved along the way", async (where) => {
  const machine = Machine.create().withoutSandbox();
  machine.git('switch', '-c', 'work');
  machine.write({ 'readback.yaml': 'tests: false\n' });
  if (where === 'on a branch') machine.commit();
  expect((await machine.inTerminal(INIT, 'y\ny\n')).stdout).toContain('other edits that nobody has approved');
  expect((await machine.verify(['--static'])).rulesOf('settings')).toEqual(['block settings/loosened']);
});

test.for([
  ['# ours\nzones: {red:   [a]}', '# ours\nzones: {red:   [a]}\ngate:\n  runTests: true\n'],
  ['# only a comment\n', '# only a comment\ngate:\n  runTests: true\n'],
  ['\ufefftests: x\r\n', '\ufefftests: x\r\ngate:\r\n  runTests: true\r\n'],
  ['gate:\n    mode: advise # for now\n', 'gate:\n    runTests: true\n    mode: advise # for now\n'],
  ['gate: {mode: advise}\n', 'gate: {runTests: true, mode: advise}\n'],
  ['gate:\n  runTests: false  # slow\n', 'gate:\n  runTests: true  # slow\n'],
  ['gate:\ntests: x\n', 'gate:\n  runTests: true\ntests: x\n'],
  ['{ tests: x }\n', '{ tests: x, gate: { runTests: true } }\n'],
])('the rest of the file is kept: %j', { tags: 'everyday' }, async ([before, after]) => {
  const machine = Machine.create({ 'readback.yaml': before });
  await machine.install('claude-code', '--run-tests');
  expect(machine.read('readback.yaml')).toBe(after);
});

test('broken settings are refused with their line', async () => {
  const machine = Machine.create({ 'readback.yaml': 'tests: x\ngat: {}\n' });
  const result = await machine.run([...INIT, '--yes', '--run-tests']);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('line 2') });
  expect(machine.git('status', '--short', '--ignored')).toBe('');
});
