import { existsSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sourceOf } from '../../src/agents/openclaw/speaker.ts';
import { readPayload } from '../../src/agents/payload.ts';
import { askHook } from '../../src/agents/plugin/bridge.ts';
import { isMarkedAsSent } from '../../src/services/conversations/scheduled-prompts.ts';
import { Machine } from '../setup/machine.ts';

const CONFIG = '../home/.openclaw/openclaw.json';
const PLUGIN = '../home/.openclaw/extensions/readback';
const SPEAKER = { session_id: 'one', cwd: '/' };

test.each([
  undefined,
  '{}\n',
  '{\n  // Mine.\n  "gateway": { "port": 1 }\n}\n',
  '{\n  "plugins": {}\n}\n',
  '{\n\t"plugins": {\n\t\t"allow": ["other"],\n\t\t"entries": { "other": { "enabled": true } }\n\t}\n}',
  '{ "plugins": { "allow": ["readback", "other"], "entries": { "readback": { "hooks": { "timeoutMs": 60000 } } } } }',
])("OpenClaw's settings are as they were once the plugin is removed (%#)", async (config) => {
  const machine = Machine.create().write(config === undefined ? {} : { [CONFIG]: config });
  await machine.install('openclaw');
  await machine.install('openclaw');
  expect((await machine.doctor()).openclaw).toMatchObject({ hooks: 'installed', trust: 'trusted', remarks: [] });
  await machine.install('openclaw', '--remove');
  expect(existsSync(machine.path(CONFIG)) ? machine.read(CONFIG) : undefined).toBe(config);
  for (const name of ['index.mjs', 'openclaw.plugin.json'])
    expect(existsSync(machine.path(`${PLUGIN}/${name}`))).toBe(false);
});

test('settings in JSON5 are left alone, and the person is told what to set', async () => {
  const config = "{ gateway: { mode: 'local' }, }";
  const machine = Machine.create().write({ [CONFIG]: config });
  expect((await machine.install('openclaw')).stdout).toMatch(/openclaw\s+config\s+set/);
  expect(machine.read(CONFIG)).toBe(config);
  expect((await machine.doctor()).openclaw.trust).toBe('unknown');
});

test('doctor sees a plugin that is switched off or edited', async () => {
  const machine = Machine.create().write({ [CONFIG]: '{ "plugins": { "deny": ["readback"] } }' });
  await machine.install('openclaw', '--agent', 'opencode');
  const plugin = '.opencode/plugins/readback.js';
  machine.write({ [plugin]: machine.read(plugin).replace('throw new Error(refusal)', 'return') });
  expect(await machine.doctor()).toMatchObject({ openclaw: { switchedOff: true }, opencode: { hooks: 'incomplete' } });
});

test.each([
  [{ trigger: 'user', sessionKey: 'agent:main:main' }, false],
  [{ trigger: 'cron', sessionKey: 'agent:main:main' }, true],
  [{ trigger: 'heartbeat', sessionKey: 'agent:main:main' }, true],
  [{ trigger: 'user', sessionKey: 'agent:main:cron:1:run:2' }, true],
  [{ trigger: 'user', sessionKey: 'agent:main:subagent:1' }, true],
  [{ trigger: 'user', sessionKey: 'agent:main:main', inputProvenance: { kind: 'inter_session' } }, true],
  [{}, true],
])("whether OpenClaw's prompt in %j was sent by a program: %s", (context, isSent) => {
  const payload = { hook_event_name: 'UserPromptSubmit', ...SPEAKER, prompt: 'k3f9', source: sourceOf(context) };
  expect(isMarkedAsSent(readPayload('openclaw', payload))).toBe(isSent);
});

test.each([
  ['exit 1', 'may have been moved or removed'],
  ['echo Welcome', 'gave no usable answer'],
  ['sleep 60', 'took more than 30 s'],
])('the hook `%s` refuses nothing, and the person is told', async (command, told) => {
  vi.stubGlobal('READBACK_COMMAND', command).useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers().unstubAllGlobals());
  const reply = askHook('PreToolUse', SPEAKER);
  if (command.startsWith('sleep')) vi.advanceTimersByTime(30_000);
  expect(await reply).toEqual({ forPerson: expect.stringContaining(told) });
});
