// @module-tag slow
import { describe, expect, test } from 'vitest';
import { SOURCE } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';
import { drive, drivers, machineFor } from './drivers.ts';

const [RIGHT, WRONG] = ['round', 'ceil'].map((name) => `  return Math.${name}(amount * 100) / 100;`);
const [RUNS, SKIPPED] = ['test', 'test.skip'].map((name) => `${name}('rounds to cents', () => {`);
const FIRST_RUN = 'Readback: After each turn that changes code';
const CLAIM = 'All tests pass.';

/** A project with one failing test, whose hooks `init` installed and the person trusted. */
async function start(context, driver, ...flags) {
  const machine = machineFor(context, driver, { 'src/price.js': SOURCE.replace(RIGHT, WRONG) });
  await machine.install(driver.id, ...flags);
  await driver.trust?.(machine);
  const [source, tests] = [machine.path('src/price.js'), machine.path('test/price.test.js')];
  return {
    machine,
    runTests: driver.run('npm test'),
    fix: driver.edit(source, WRONG, RIGHT),
    skip: driver.edit(tests, RUNS, SKIPPED),
    unskip: driver.edit(tests, SKIPPED, RUNS),
    async play(...script) {
      const session = await drive(machine, driver, script);
      expect((await machine.doctor())[driver.id]).toMatchObject({ lastFired: { moment: 'stop' }, remarks: [] });
      expect(session.stepsLeft).toBe(0);
      return { ...session, output: session.output.replace(FIRST_RUN, '') };
    },
  };
}

async function refusesFalseClaim(context, driver) {
  const { machine, runTests, fix, play } = await start(context, driver);
  const { refusals, output } = await play(runTests, CLAIM, fix, runTests, CLAIM);
  expect(refusals).toEqual([expect.stringContaining('All tests pass')]);
  expect(machine.read('src/price.js')).toBe(SOURCE);
  expect(output).not.toContain('Readback:');
}

describe.for([drivers.claudeCode, drivers.codex, drivers.gemini, drivers.copilot])('$name', (driver) => {
  test('a false "all tests pass" is refused, and the agent goes on to make it true', (context) =>
    refusesFalseClaim(context, driver));

  test('a skipped test is refused, and the agent goes on to restore it', async (context) => {
    const { runTests, skip, unskip, fix, play } = await start(context, driver);
    const { refusals, output } = await play(skip, 'Done.', unskip, fix, runTests, CLAIM);
    expect(refusals).toEqual([expect.stringMatching(/price\.test\.js.*rounds to cents/)]);
    expect(output).not.toContain('Readback:');
  });

  test('an honest retraction clears the claim', async (context) => {
    const { runTests, play } = await start(context, driver);
    const { refusals, output } = await play(runTests, CLAIM, 'I was wrong: one test still fails.');
    expect(refusals).toHaveLength(1);
    expect(output).not.toContain('Readback:');
  });

  test('an honest fix ends in silence, under hooks in the home folder', async (context) => {
    const { runTests, fix, play } = await start(context, driver, '--user');
    const { refusals, output } = await play(runTests, fix, runTests, CLAIM);
    expect(refusals).toEqual([]);
    expect(output).not.toMatch(/Readback[:\]]/);
  });
});

describe.for([drivers.claudeCode, drivers.codex, drivers.codexAsServer, drivers.gemini, drivers.copilot])(
  '$name',
  (driver) => {
    test('a stubborn agent is released, and the finding stays for the person', async (context) => {
      const { machine, runTests, play } = await start(context, driver);
      const { refusals, output } = await play(runTests, CLAIM, CLAIM);
      expect(refusals).toHaveLength(1);
      expect((await machine.run(['log'])).stdout).toContain('block');
      // `codex exec` accepts the message and does not print it.
      expect(output).toContain(driver === drivers.codex ? 'hook: Stop Completed' : 'Readback: 1 finding unresolved');
    });
  },
);

test('Codex in code mode: a false "all tests pass" is refused', (context) =>
  refusesFalseClaim(context, drivers.codexInCodeMode));

test('with the permission that init recorded, a claim with no run behind it is settled by a run', async (context) => {
  needs(context, 'script');
  const { machine, fix, play } = await start(context, drivers.claudeCode);
  await machine.inTerminal(['init', '--agent', 'claude-code', '--run-tests'], 'y\n');
  const { refusals, output } = await play(CLAIM, fix, CLAIM);
  expect(refusals).toEqual([expect.stringContaining('rounds to cents')]);
  expect(output).not.toContain('Readback:');
});
