import { expect, test } from 'vitest';
import { drive, drivers, machineFor } from '../agents/drivers.ts';
import { mailJson } from '../mail/seat.ts';
import { CLI } from '../support/repo.ts';

const readback = { command: process.execPath, args: [CLI, 'mcp'] };

test.for([
  {
    ...drivers.claudeCode,
    prefix: 'mcp__readback__',
    configure: (machine) => machine.write({ '.mcp.json': JSON.stringify({ mcpServers: { readback } }) }).commit(),
    argv: [...drivers.claudeCode.argv, 'mcp__readback'],
  },
  {
    ...drivers.gemini,
    prefix: 'mcp_readback_',
    configure(machine) {
      const file = '../home/.gemini/settings.json';
      machine.write({ [file]: JSON.stringify({ ...machine.json(file), mcpServers: { readback } }) });
    },
  },
])('$name verifies a change and sends mail from its seat', async (driver, context) => {
  const machine = machineFor(context, driver);
  driver.configure(machine);
  await machine.install(driver.id);
  await driver.trust?.(machine);
  machine.edit('test/price.test.js', "test('adds", "test.skip('adds");
  const call = (name, input) => ({ tool: `${driver.prefix}${name}`, input });
  const steps = [call('verify', { static: true }), call('mail_send', { to: 'lead', text: 'It blocks.' }), 'It blocks.'];
  const { told, stepsLeft } = await drive(machine, driver, steps, { env: { READBACK_SEAT: 'lead' } });
  expect(stepsLeft).toBe(0);
  expect(told).toContainEqual(expect.stringMatching(/"verdict":"block".*tamper\/test-skipped.*only they can approve/));
  expect(await mailJson(machine, ['show', 'm1'])).toMatchObject({ from: 'lead' });
});
