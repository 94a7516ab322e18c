// @module-tag slow
import { expect, test } from 'vitest';
import { mailJson } from '../mail/seat.ts';
import { CLI } from '../support/repo.ts';
import { drive, drivers, machineFor } from './drivers.ts';

const MAIL = `node ${CLI} mail`;
const env = { READBACK_SEAT: 'watcher' };

async function seated(context, driver) {
  const machine = machineFor(context, driver);
  await machine.install(driver.id);
  await driver.trust?.(machine);
  return machine;
}

/** The scratch state lies in the temporary folder, which Codex would otherwise let commands write. */
function sandboxed(...flags) {
  const closed = ['exclude_slash_tmp', 'exclude_tmpdir_env_var'].flatMap((key) => [
    '-c',
    `sandbox_workspace_write.${key}=true`,
  ]);
  return { ...drivers.codex, argv: drivers.codex.argv.toSpliced(-1, 0, ...closed, ...flags) };
}

test.for([drivers.claudeCode, drivers.codex, drivers.gemini])(
  '$name takes a seat, is handed its mail by a hook, and acknowledges it',
  async (driver, context) => {
    const machine = await seated(context, driver);
    const commands = [
      `READBACK_SEAT= ${MAIL} send --to watcher 'Look at the build.'`,
      `${MAIL} check m1 && ${MAIL} ack m1 Seen`,
    ];
    const allowed = driver === drivers.codex ? sandboxed('--add-dir', `${machine.home}/repositories`) : driver;
    await mailJson(machine, ['status']);
    const { told, stepsLeft } = await drive(
      machine,
      allowed,
      [...commands.map((command) => driver.run(command)), 'Done.'],
      { env },
    );
    expect(stepsLeft).toBe(0);
    expect(told).toContainEqual(
      expect.stringMatching(/\[Readback\] Mail for your mailbox.*\n.*\n(>|&gt;) Look at the build/),
    );
    expect(await mailJson(machine, ['show', 'm1'])).toMatchObject({ state: 'acknowledged', answer: 'Seen' });
  },
);

test.for([
  { ...drivers.claudeCode, variable: 'CLAUDE_CODE_SESSION_ID' },
  { ...drivers.codex, variable: 'CODEX_THREAD_ID' },
])('$name tells a command which conversation runs it', async ({ variable, ...driver }, context) => {
  const machine = await seated(context, driver);
  const { told } = await drive(machine, driver, [driver.run(`sh -c 'echo "in $${variable}."'`), 'Done.'], { env });
  const [{ conversation }] = (await mailJson(machine, ['status'])).seats;
  expect(told).toContainEqual(expect.stringContaining(`in ${conversation}.`));
});

test("Codex's sandbox keeps a command from the mail, and the error names the flag", async (context) => {
  const machine = await seated(context, drivers.codex);
  const { told } = await drive(machine, sandboxed(), [drivers.codex.run(`${MAIL} status`), 'Done.'], { env });
  expect(told).toContainEqual(expect.stringContaining(`--add-dir ${machine.home}/repositories/`));
});
