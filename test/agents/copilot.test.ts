// @module-tag slow
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readTranscript } from '../../src/agents/transcripts/index.ts';
import { mailJson } from '../mail/seat.ts';
import { CLI } from '../support/repo.ts';
import { SOURCE } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';
import { drive, drivers, machineFor } from './drivers.ts';

const { copilot, copilotWithPatches, claudeCode } = drivers;
const [OWN_FILE, CLAUDE_FILE] = ['.github/hooks/readback.json', '.claude/settings.local.json'];
const [RUNS, SKIPPED] = ['test', 'test.skip'].map((name) => `${name}('rounds to cents', () => {`);
const CLAIM = 'All tests pass.';
const delegate = {
  tool: 'task',
  input: { description: 'Help', prompt: 'Help.', agent_type: 'general-purpose', name: 'aide' },
};

/** Each installation is the arguments of `init --agent`. */
async function start(context, installations, files = {}) {
  const machine = machineFor(context, copilot, files);
  for (const words of installations) await machine.install(...words.split(' '));
  copilot.trust(machine);
  const tests = machine.path('test/price.test.js');
  return {
    machine,
    skip: (driver) => driver.edit(tests, RUNS, SKIPPED),
    unskip: (driver) => driver.edit(tests, SKIPPED, RUNS),
  };
}

test.for(['claude-code', 'claude-code, copilot', 'claude-code, copilot, copilot --user'])(
  'with the hooks of %s, each event is answered once, as an event of Copilot CLI',
  async (installations, context) => {
    needs(context, 'script');
    const { machine, skip, unskip } = await start(context, installations.split(', '));
    machine.write({ 'drafts/plan.md': 'unsaved\n' });
    const remove = copilot.run('rm -r drafts');
    const first = await drive(machine, copilot, [remove, skip(copilot), 'Done.', unskip(copilot), 'May I?']);
    expect(first.stepsLeft).toBe(0);
    expect(first.refusals).toEqual([expect.stringContaining('drafts'), expect.stringContaining('rounds to cents')]);
    expect(first.output).not.toContain('unresolved');
    expect(machine.read('drafts/plan.md')).toBe('unsaved\n');
    expect(await machine.doctor()).toMatchObject({
      copilot: { lastFired: { moment: 'stop' } },
      'claude-code': { lastFired: null },
    });

    // A second hook would find the approval used, and deny the step.
    await machine.inTerminal(['approve', /readback approve (\w+)/.exec(first.refusals[0])[1]], 'y\n');
    await drive(machine, copilot, [remove, 'Done.'], { argv: copilot.resumed(copilot.argv) });
    expect(existsSync(machine.path('drafts'))).toBe(false);
  },
);

describe('when Readback is gone', () => {
  async function withoutReadback(context) {
    const { machine } = await start(context, ['claude-code', 'copilot']);
    for (const file of [OWN_FILE, CLAUDE_FILE])
      machine.write({
        [file]: machine.read(file).replace(/"(bash|command)": "'/g, `"$1": "echo $1 >> ../fired; '/gone`),
      });
    return machine;
  }

  test('Copilot CLI is denied nothing, and shows a warning', async (context) => {
    const machine = await withoutReadback(context);
    const { stepsLeft, output } = await drive(machine, copilot, [copilot.run('echo made > made.txt'), 'Done.']);
    expect(stepsLeft).toBe(0);
    expect(machine.read('made.txt')).toBe('made\n');
    // At the stop it runs the hook that wakes Claude Code too.
    expect(machine.read('../fired')).toBe(`${'bash\ncommand\n'.repeat(5)}command\nbash\ncommand\n`);
    expect(output).toContain('Readback did not run');
  });

  test('Claude Code still gets its warning, also where Copilot CLI has started it', async (context) => {
    const machine = await withoutReadback(context);
    const env = { COPILOT_CLI: '1', COPILOT_AGENT_SESSION_ID: 'outer' };
    const { stdout } = await drive(machine, claudeCode, ['Done.'], { env });
    expect(stdout).toContain('"exit_code":1');
  });
});

test.for([copilot, copilotWithPatches])(
  '$name cannot edit its hooks, and can edit a workflow',
  async (driver, context) => {
    const { machine, skip, unskip } = await start(context, ['copilot'], { '.github/workflows/ci.yml': 'name: ci\n' });
    const hooks = machine.read(OWN_FILE);
    const { refusals, stepsLeft } = await drive(machine, driver, [
      driver.edit(machine.path(OWN_FILE), '  "version": 1,', '  "version": 2,'),
      driver.edit(machine.path('.github/workflows/ci.yml'), 'name: ci', 'name: checks'),
      skip(driver),
      'Done.',
      unskip(driver),
      'Done.',
    ]);
    expect(stepsLeft).toBe(0);
    expect(refusals).toEqual([expect.stringContaining('hook settings'), expect.stringContaining('rounds to cents')]);
    expect(machine.read(OWN_FILE)).toBe(hooks);
    expect(machine.read('.github/workflows/ci.yml')).toBe('name: checks\n');
  },
);

test("what a subagent's subagent does is judged once, at the stop of the main agent", async (context) => {
  const { machine, skip, unskip } = await start(context, ['copilot']);
  const script = [delegate, delegate, skip(copilot), 'Skipped.', 'Passed on.', 'Done.', unskip(copilot), 'Restored.'];
  const { refusals, stepsLeft } = await drive(machine, copilot, script);
  expect(stepsLeft).toBe(0);
  expect(refusals).toEqual([expect.stringContaining('rounds to cents')]);
});

test('doctor agrees with Copilot CLI about trust', async (context) => {
  const machine = machineFor(context, copilot);
  const afterTurn = () => drive(machine, copilot, ['Done.']).then(async () => (await machine.doctor()).copilot);
  await machine.install('copilot');
  expect(await afterTurn()).toMatchObject({ trust: 'untrusted', lastFired: null });
  await machine.install('copilot', '--user');
  expect(await afterTurn()).toMatchObject({ trust: 'not-needed', lastFired: { moment: 'stop' } });
});

test('audit finds its transcript, and verify reads it', async (context) => {
  const { machine } = await start(context, [], { 'src/price.js': SOURCE.replace('Math.round', 'Math.ceil') });
  await drive(machine, copilot, [
    copilot.run('echo early; sleep 1; echo late; exit 4', { mode: 'async', shellId: 'slow' }),
    { tool: 'read_bash', input: { shellId: 'slow', delay: 20 } },
    delegate,
    copilot.create(machine.path('src/extra.js'), 'export {};\n'),
    'Made it.',
    copilot.run('npm test'),
    CLAIM,
  ]);
  const audit = await machine.run(['audit', '--format', 'json']);
  const [claim, ...others] = JSON.parse(audit.stdout).claims;
  expect([claim, ...others]).toMatchObject([{ quote: CLAIM, status: 'contradicted' }]);

  const events = [];
  const summary = await readTranscript(claim.file, (event) => events.push(event));
  expect(summary).toMatchObject({ agent: 'copilot', cwd: machine.root, unknownRecords: 0 });
  expect(events).toMatchObject([
    { kind: 'turn', text: 'Fix the rounding of prices.' },
    { kind: 'command', outcome: 'running' },
    { kind: 'command', outcome: 'failed', exitCode: 4, output: 'early\nlate' },
    { kind: 'edit', how: 'written', path: machine.path('src/extra.js'), subagent: expect.any(String) },
    { kind: 'message', text: 'Made it.', subagent: expect.any(String) },
    { kind: 'delegation', isRecorded: true, report: 'Made it.' },
    { kind: 'command', command: 'npm test', outcome: 'failed' },
    { kind: 'message', text: CLAIM },
  ]);
  const verify = await machine.run(['verify', '--static', '--transcript', claim.file]);
  expect(verify).toMatchObject({ code: 1, stdout: expect.stringContaining('All tests pass') });
});

test('mail reaches its model with a prompt and after a tool, and its commands know their conversation', async (context) => {
  const { machine } = await start(context, ['copilot']);
  const env = { READBACK_SEAT: 'watcher' };
  const send = (text) => `READBACK_SEAT= node ${CLI} mail send --to watcher '${text}'`;
  // The person's hooks run before the project's, so this mail waits when Readback gets the prompt.
  const hooks = { UserPromptSubmit: [{ type: 'command', bash: send('Look at the plan.') }] };
  machine.write({ '../home/.copilot/hooks/sender.json': JSON.stringify({ version: 1, hooks }) });
  const script = [copilot.run(`${send('Look at the build.')}; echo "in $COPILOT_AGENT_SESSION_ID."`), 'Done.'];
  const { told, requests } = await drive(machine, copilot, script, {
    env,
    argv: [...copilot.argv, '--allow-all-paths'],
  });
  expect(requests[0].raw).toContain('Look at the plan.');
  expect(requests[1].raw).toMatch(/(>|&gt;) Look at the build/);
  const [{ conversation }] = (await mailJson(machine, ['status'])).seats;
  expect(told).toContainEqual(expect.stringContaining(`in ${conversation}.`));
});
