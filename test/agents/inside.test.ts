// @module-tag slow
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { mailJson } from '../mail/seat.ts';
import { CLI } from '../support/repo.ts';
import { drive, drivers, machineFor } from './drivers.ts';

const { claudeCode, codex, codexInCodeMode, gemini } = drivers;

async function installed(context, driver) {
  const machine = machineFor(context, driver);
  await machine.install(driver.id);
  await driver.trust?.(machine);
  return machine;
}

test.for([claudeCode, codex, gemini])(
  '$name offers its model the skills, and takes a mailbox from a message',
  async (driver, context) => {
    const machine = await installed(context, driver);
    const argv = driver.argv.map((word) => (word.startsWith('Fix the') ? `READBACK_SEAT=리드 ${word}` : word));
    const { requests, told } = await drive(machine, driver, ['Done.'], { argv });
    for (const name of ['verify', 'witness', 'grill', 'devil'])
      expect(JSON.stringify(requests)).toContain(`readback-${name}`);
    expect(told).toContainEqual(expect.stringContaining('Your mailbox is 리드'));
    expect((await mailJson(machine, ['status'])).seats).toMatchObject([{ name: '리드', agent: driver.id }]);
  },
);

test("two of Codex's terminals, which share a daemon, each take their own mailbox", async (context) => {
  const machine = await installed(context, codexInCodeMode);
  const start = (seat) => `READBACK_SEAT=${seat} node ${codex.program[1]} 'Be the ${seat}.'`;
  const second = `while ! ls ${machine.home}/repositories/*/seats/lead.json >/dev/null 2>&1; do sleep 0.2; done; ${start('watcher')}`;
  machine.write({ '../first.sh': start('lead'), '../second.sh': second });
  const both = `tmux new-window -d 'sh ${machine.beside('first.sh')}'; exec sh ${machine.beside('second.sh')}`;
  await drive(machine, codexInCodeMode, ['Ready.', 'Ready.'], {
    argv: ['sh', '-c', both],
    typed: [{ after: 'Ready.' }],
  });
  const { seats } = await mailJson(machine, ['status']);
  expect(seats.map(({ name }) => name)).toEqual(['lead', 'watcher']);
  expect(seats[0].conversation).not.toBe(seats[1].conversation);
});

test("doctor knows that Claude Code runs the main checkout's hooks in a worktree, and that Codex does not", async (context) => {
  const machine = await installed(context, claudeCode);
  await machine.install('codex');
  const cwd = machine.path('.claude/worktrees/own');
  machine.git('worktree', 'add', '--detach', cwd);
  await drive(machine, claudeCode, ['Done.'], {
    argv: ['sh', '-c', `cd ${cwd} && exec "$@"`, 'sh', ...claudeCode.argv],
  });
  expect(await machine.doctor({ cwd })).toMatchObject({
    'claude-code': { hooks: 'installed', lastFired: { moment: 'stop' } },
    codex: { hooks: 'absent' },
  });
});

test('Claude Code validates and installs the plugin, whose hooks, skills, command and MCP server then work', async (context) => {
  const machine = machineFor(context, claudeCode);
  const market = machine.beside('market');
  execFileSync(process.execPath, ['scripts/build-plugin.mjs', market]);
  const plugin = async (...args) =>
    (await drive(machine, claudeCode, [], { argv: [claudeCode.argv[0], 'plugin', ...args] })).output;
  for (const folder of [market, `${market}/readback`])
    expect(await plugin('validate', folder)).toMatch(/Validation passed\s*$/);
  await plugin('marketplace', 'add', market);
  await plugin('install', 'readback@readback');
  expect((await machine.doctor())['claude-code']).toMatchObject({ hooks: 'installed', remarks: [] });

  machine.edit('src/price.js', '1.2', '1.20');
  const steps = [claudeCode.run('readback verify --static'), claudeCode.run('git checkout -- .'), 'Done.'];
  const { told, requests, refusals } = await drive(machine, claudeCode, steps);
  expect(JSON.stringify(requests)).toMatch(/^(?=.*readback-grill)(?=.*mcp__plugin_readback_readback__verify)/s);
  expect(told).toContainEqual(expect.stringContaining('PASS'));
  expect([refusals.length, machine.read('src/price.js').includes('1.20')]).toEqual([1, true]);

  await machine.install('claude-code');
  const run = ['sh', `${market}/readback/hooks/run`, '--version'];
  const env = { CLAUDE_PROJECT_DIR: machine.root, CLAUDE_PLUGIN_ROOT: `${market}/readback` };
  expect(await machine.start(run[0], run.slice(1), { env }).done).toMatchObject({ code: 0, stdout: '' });
});

test('mail wakes an idle Claude Code, and its sender is told so', async (context) => {
  const machine = await installed(context, claudeCode);
  const send = `until ls ${machine.home}/conversations/*.wake.json >/dev/null 2>&1; do sleep 0.2; done; sleep 2`;
  const mail = `${send}; node ${CLI} mail send --to lead --about src/price.js 'Round half up.' > ${machine.beside('sent')}`;
  const argv = ['sh', '-c', `(${mail}) & READBACK_SEAT=lead exec "$@"`, 'sh', ...claudeCode.inTerminal(machine)];
  const { told } = await drive(machine, claudeCode, ['Ready.', 'Woken.'], { argv, typed: [{ after: 'Woken.' }] });
  expect(told).toContainEqual(expect.stringContaining('Round half up.'));
  expect(machine.read('../sent')).toContain('it is woken now');
});
