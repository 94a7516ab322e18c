// @module-tag slow
import { expect, test } from 'vitest';
import { CONTRACT } from '../run/delegate.ts';
import { CLI } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';
import { drive } from './drivers.ts';
import { CLAIM, machineFor, OPENCODE, openCode, PROMPT, RUNS, start } from './plugin-drivers.ts';

const task = { tool: 'task', input: { description: 'Tidy', prompt: 'Tidy up.', subagent_type: 'general' } };

test('an honest turn is left alone and gets its mail, under the plugin in the home folder', async (context) => {
  const { machine, runTests, fix, audit } = await start(context, openCode, '--user');
  const send = openCode.run(`READBACK_SEAT= node ${CLI} mail send --to watcher 'Look at the build.'`);
  const env = { READBACK_SEAT: 'watcher' };
  const { refusals, output, stepsLeft } = await drive(machine, openCode, [send, fix, runTests, CLAIM], { env });
  expect(stepsLeft).toBe(0);
  expect(refusals).toEqual([expect.stringContaining('Look at the build.')]);
  expect(output).not.toMatch(/Readback(: \d| could not)/);
  expect((await machine.doctor()).opencode).toMatchObject({ lastFired: { moment: 'stop' }, remarks: [] });
  expect(await audit()).toMatchObject({ claims: [{ status: 'supported' }], transcripts: [{ unknownRecords: 0 }] });
});

test("`opencode run`: a subagent's deletion is held, and its skipped test is told to the person", async (context) => {
  const { machine, remove, runTests, skip, audit } = await start(context, openCode);
  const session = await drive(machine, openCode, [task, remove, runTests, skip, 'Tidied.', CLAIM]);
  expect(session.stepsLeft).toBe(0);
  expect(session.requests.some(({ raw }) => raw.includes("[Readback] Not run: this needs a person's"))).toBe(true);
  expect(machine.read('drafts/plan.md')).toBe('unsaved\n');
  expect(session.output).toMatch(/Readback: \d findings? unresolved[\s\S]*rounds to cents/);
  const { transcripts, guard } = await audit();
  expect(transcripts).toMatchObject([{ agent: 'opencode', file: expect.stringMatching(/opencode\.db#ses_/) }]);
  expect(guard).toMatchObject({ commands: 1, edits: 1 });
  const verified = await machine.run(['verify', '--static', '--transcript', transcripts[0].file]);
  expect(verified.stdout).toContain('All tests pass');
});

test('in its terminal interface: a code is read back, and a skipped test is refused and restored', async (context) => {
  needs(context, 'tmux');
  const { machine, remove, runTests, skip, unskip, fix } = await start(context, openCode);
  const typed = [{ after: 'May I?', readBack: 'Readback: (\\w+) waits for you' }, { after: 'That is all.' }];
  const script = [remove, 'May I?', remove, skip, 'Done.', unskip, fix, runTests, 'That is all.'];
  const { refusals, stepsLeft } = await drive(machine, openCode, script, {
    argv: [OPENCODE, '--prompt', PROMPT],
    typed,
  });
  expect(stepsLeft).toBe(0);
  expect(refusals).toEqual([
    expect.stringContaining('Not run'),
    expect.stringContaining('The person approved'),
    expect.stringMatching(/price\.test\.js.*rounds to cents/),
  ]);
  expect(machine.git('status', '--short')).toBe('M src/price.js');
  expect(machine.read('test/price.test.js')).toContain(RUNS);
});

test('with Readback gone, tools run and the person is told', async (context) => {
  const { machine } = await start(context, openCode);
  const plugin = '.opencode/plugins/readback.js';
  machine.write({ [plugin]: machine.read(plugin).replace('cli.cjs', 'gone.cjs') });
  const { output } = await drive(machine, openCode, [openCode.run('echo ran > ran.txt'), 'Done.']);
  expect(machine.read('ran.txt')).toBe('ran\n');
  expect(output).toMatch(/could not guard a step[\s\S]*could not check this turn/);
});

async function work(context, flags, script) {
  const settings = JSON.stringify({ seats: { hand: { acp: [OPENCODE, 'acp', ...flags] } } });
  const machine = machineFor(context, openCode, { 'readback.yaml': settings }).commit();
  machine.write({ '../task.yaml': JSON.stringify(CONTRACT) });
  const argv = [
    process.execPath,
    CLI,
    'run',
    '../task.yaml',
    '--worker',
    'hand',
    '--attempts',
    '1',
    '--format',
    'json',
  ];
  const session = await drive(machine, openCode, script, { argv, exits: [0, 1, 3] });
  return { ...session, ...JSON.parse(session.stdout).runs[0] };
}

test("as a run's worker it is guarded, though it asks for nothing and no plugin is installed", async (context) => {
  const taxes = 'export function withTax(amount) {';
  const { status, attempts, output } = await work(
    context,
    [],
    [
      // The first request is for the session's title.
      'Halves',
      openCode.run('mkdir src/drafts && echo unsaved > src/drafts/plan.md'),
      openCode.run('rm -r src/drafts'),
      openCode.edit('src/price.js', taxes, `export const half = (amount) => amount / 2; ${taxes}`),
      openCode.create('<report>', JSON.stringify({ status: 'done', summary: 'Added half.' })),
      'Done.',
    ],
  );
  expect(output).toMatch(/denied: `rm -r src\/drafts` deletes 1 untracked file/);
  expect(status).toBe('verified');
  expect(attempts).toMatchObject([{ files: ['src/drafts/plan.md', 'src/price.js'] }]);
});

test('a worker that loads no plugins is given no work', async (context) => {
  const { output, requests } = await work(context, ['--pure'], ['Done.']);
  expect(output).toContain("OpenCode did not load Readback's guard");
  expect(requests).toEqual([]);
});
