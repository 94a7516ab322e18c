// @module-tag slow
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { callHook } from '../support/hook.ts';
import { CLI } from '../support/repo.ts';
import { drive } from './drivers.ts';
import { CLAIM, OPENCLAW, openClaw, PROMPT, RUNS, start } from './plugin-drivers.ts';

const HELD = "[Readback] Not run: this needs a person's approval";
const asSteps = (script) => script.flat().map((step) => (typeof step === 'string' ? { text: step } : step));

/** `second` is the script of the model that subagents use. One of the scripts must run `finish`. */
function throughGateway(machine, commands, script, second = []) {
  const job = { cli: OPENCLAW, commands, steps: asSteps(second), marker: machine.beside('finished') };
  const argv = [process.execPath, resolve('test/agents/openclaw-gateway.mjs'), JSON.stringify(job)];
  return drive(machine, openClaw, script, { argv });
}
const finish = openClaw.run('echo > ../finished');
const say = ['agent', '--agent', 'main', '--message', PROMPT];

test('an honest turn is left alone and gets its mail, and audit reads it from the database', async (context) => {
  const { machine, runTests, fix, audit } = await start(context, openClaw);
  const send = openClaw.run(`READBACK_SEAT= node ${CLI} mail send --to watcher 'Look at the build.'`);
  // OpenClaw compresses a record as long as this.
  const long = openClaw.create('notes.md', 'A line of notes.\n'.repeat(1000));
  const env = { READBACK_SEAT: 'watcher' };
  const { refusals, output, stepsLeft } = await drive(machine, openClaw, [send, long, fix, runTests, CLAIM], { env });
  expect(stepsLeft).toBe(0);
  expect(refusals).toEqual([expect.stringContaining('Look at the build.')]);
  expect(output).not.toMatch(/Readback(: \d| could not|'s plugin)/);
  expect((await machine.doctor()).openclaw).toMatchObject({ lastFired: { moment: 'stop' }, remarks: [] });
  expect(await audit()).toMatchObject({
    claims: [{ status: 'supported' }],
    guard: { commands: 2, edits: 2 },
    transcripts: [{ agent: 'openclaw', unknownRecords: 0 }],
  });
});

test('with no gateway: a deletion is held though a prompt gives its code, and a skipped test is told to the person', async (context) => {
  const { machine, remove, skip } = await start(context, openClaw);
  const call = { tool_name: 'Bash', tool_input: remove[0].input };
  const payload = { hook_event_name: 'PreToolUse', session_id: 'earlier', cwd: machine.root, ...call };
  const [, code] = /readback approve (\w+)/.exec((await callHook(machine, 'openclaw', payload)).reason);
  const argv = openClaw.argv.with(-1, code);
  const { refusals, output } = await drive(machine, openClaw, [remove, skip, 'Done.'], { argv });
  expect(refusals).toEqual([expect.stringContaining(`does not approve ${code}`), expect.stringContaining(HELD)]);
  expect(machine.read('drafts/plan.md')).toBe('unsaved\n');
  expect(output).toMatch(/Readback: 1 finding unresolved[\s\S]*rounds to cents/);
});

test('in the gateway, a skipped test is refused, and the agent goes on to restore it', async (context) => {
  const { machine, skip, unskip, fix } = await start(context, openClaw);
  const { refusals } = await throughGateway(machine, [say], [skip, 'Done.', unskip, fix, finish, 'Restored.']);
  expect(refusals[0]).toMatch(/price\.test\.js.*rounds to cents/);
  expect(machine.read('test/price.test.js')).toContain(RUNS);
});

test('a subagent is guarded, and is sent back to a test that it skipped', async (context) => {
  const { machine, remove, skip, unskip, fix } = await start(context, openClaw);
  const spawn = { tool: 'tool_call', input: { id: 'sessions_spawn', args: { task: PROMPT } } };
  const second = [remove, skip, 'Done.', unskip, fix, finish, 'Restored.'];
  const { stdout } = await throughGateway(machine, [say], [spawn, 'It is under way.'], second);
  expect(stdout).toContain(HELD);
  expect(stdout).toMatch(/\[Readback\][^"]*price\.test\.js.*rounds to cents/);
  expect(machine.git('status', '--short')).toBe('M src/price.js\n?? drafts/');
});

test('a scheduled turn is guarded, and is sent back to a test that it skipped', async (context) => {
  const { machine, remove, skip, unskip, fix } = await start(context, openClaw);
  const job = [
    'cron',
    'add',
    '--name',
    'tidy',
    '--at',
    '1s',
    '--session',
    'isolated',
    '--no-deliver',
    '--model',
    'scripted/model',
    '--message',
    PROMPT,
  ];
  const script = [remove, skip, 'Done.', unskip, fix, finish, 'Restored.'];
  const { requests } = await throughGateway(machine, [job], script);
  const heard = requests.map(({ raw }) => raw).join();
  expect(heard).toContain(HELD);
  expect(heard).toMatch(/\[Readback\][^"]*price\.test\.js.*rounds to cents/);
  expect(machine.git('status', '--short')).toBe('M src/price.js\n?? drafts/');
});

test('a false claim in a turn that changed nothing is held back, even with no gateway', async (context) => {
  const { machine } = await start(context, openClaw);
  const script = ['I created `src/tax.js`.', 'I was wrong: I did not create it.'];
  const { refusals, stdout, stepsLeft } = await drive(machine, openClaw, script);
  expect(stepsLeft).toBe(0);
  expect(refusals).toEqual([expect.stringContaining('src/tax.js')]);
  expect(stdout).not.toContain('I created');
});
