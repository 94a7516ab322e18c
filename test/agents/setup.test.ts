// @module-tag slow
import { describe, expect, test } from 'vitest';
import { FILES } from '../setup/machine.ts';
import { codexHooks, drive, drivers, machineFor } from './drivers.ts';

describe.for([drivers.claudeCode, drivers.codex, drivers.gemini])('$name', (driver) => {
  test('reads a file that had a byte order mark and CRLF, and works on when Readback is gone', async (context) => {
    const file = FILES[driver.id];
    const machine = machineFor(context, driver).write({ [file]: '\ufeff{\r\n  "hooks": {}\r\n}\r\n' });
    await machine.install(driver.id);
    machine.write({ [file]: machine.read(file).replaceAll(`"command": "'`, `"command": "echo >> ../fired; '/gone`) });
    await driver.trust?.(machine);
    const { stepsLeft } = await drive(machine, driver, [driver.run('echo made > made.txt'), 'Done.']);
    expect(stepsLeft).toBe(0);
    expect(machine.read('made.txt')).toBe('made\n');
    // At the start, the prompt, before and after the tool, the stop and the end, and for waking.
    expect(machine.read('../fired')).toBe('\n'.repeat(driver.id === 'claude-code' ? 7 : 6));
  });
});

test('doctor agrees with Codex about trust, and removal keeps the trust of a later hook', async (context) => {
  const machine = machineFor(context, drivers.codex);
  const trustOf = async () => ({
    codex: [...new Set((await codexHooks(machine)).map(({ trustStatus }) => trustStatus))],
    doctor: (await machine.doctor()).codex.trust,
  });
  const file = '../home/.codex/hooks.json';
  await machine.install('codex', '--user');
  expect(await trustOf()).toEqual({ codex: ['untrusted'], doctor: 'untrusted' });

  const settings = machine.json(file);
  settings.hooks.PreToolUse.push({ hooks: [{ type: 'command', command: 'guard' }] });
  await drivers.codex.trust(machine.write({ [file]: JSON.stringify(settings, null, 2) }));
  expect(await trustOf()).toEqual({ codex: ['trusted'], doctor: 'trusted' });

  machine.edit(file, '"timeout": 300', '"timeout": 301');
  expect(await trustOf()).toEqual({ codex: ['trusted', 'modified'], doctor: 'untrusted' });

  await machine.install('codex', '--user', '--remove');
  expect(await codexHooks(machine)).toMatchObject([{ command: 'guard', trustStatus: 'trusted' }]);
});
