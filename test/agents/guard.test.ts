// @module-tag slow
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { needs } from '../support/toolchains.ts';
import { drive, drivers, machineFor } from './drivers.ts';

// Each run leaves a line, and then the same loss to be asked about again.
const DELETE = 'rm -r drafts && echo ran >> runs.txt';
const RESTORE = 'mv spare drafts';

async function start(context, driver) {
  const machine = machineFor(context, driver).write({ 'drafts/plan.md': 'unsaved\n', 'spare/plan.md': 'unsaved\n' });
  await machine.install(driver.id);
  await driver.trust?.(machine);
  const [remove, restore] = [driver.run(DELETE), driver.run(RESTORE)];
  return { machine, remove, twice: [remove, restore, remove] };
}

const codeIn = ({ refusals }) => /readback approve (\w+)/.exec(refusals.join())[1];

function expectOneRun(machine, { refusals }) {
  expect(machine.read('runs.txt')).toBe('ran\n');
  expect(machine.read('drafts/plan.md')).toBe('unsaved\n');
  expect(refusals.at(-1)).toContain('The last one has been used');
}

describe.for([drivers.claudeCode, drivers.codexInCodeMode, drivers.gemini, drivers.copilot])('$name', (driver) => {
  test('headless: denied, not approved by a prompt, approved at a terminal, run once, denied again', async (context) => {
    needs(context, 'script');
    const { machine, remove, twice } = await start(context, driver);
    const code = codeIn(await drive(machine, driver, [remove, 'May I?']));
    const argv = driver.resumed(driver.argv);
    const withCode = argv.map((word) => (word.startsWith('Fix the') ? code : word));
    const { refusals } = await drive(machine, driver, [remove, 'May I?'], { argv: withCode });
    expect(refusals.join()).toContain(`does not approve ${code}: this conversation is headless`);
    expect(existsSync(machine.path('runs.txt'))).toBe(false);
    expect((await machine.inTerminal(['approve', code], 'y\n')).code).toBe(0);
    expectOneRun(machine, await drive(machine, driver, [...twice, 'Done.'], { argv }));
  });

  test('in its terminal interface: denied, the code is read back, run once, denied again', async (context) => {
    needs(context, 'tmux');
    const { machine, remove, twice } = await start(context, driver);
    const typed = [{ after: 'May I?', readBack: 'Readback: (\\w+) waits for you' }, { after: 'That is all.' }];
    const argv = driver.inTerminal(machine);
    const session = await drive(machine, driver, [remove, 'May I?', ...twice, 'That is all.'], { argv, typed });
    expectOneRun(machine, session);
    expect(session.stdout).toMatch(/Readback: \w+ is approved/);
  });
});

test.for([drivers.codex, drivers.codexInCodeMode])(
  '$name: a command is measured in the folder that it names',
  async (driver, context) => {
    const { machine } = await start(context, driver);
    machine.write({ 'drafts/old/plan.md': 'unsaved\n' });
    const { refusals } = await drive(machine, driver, [driver.run('rm -rf old', machine.path('drafts')), 'Done.']);
    expect(refusals.join()).toContain('old/plan.md');
    expect(machine.read('drafts/old/plan.md')).toBe('unsaved\n');
  },
);
