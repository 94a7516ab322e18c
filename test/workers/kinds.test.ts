import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { describeWorker, obstacleToWork } from '../../src/services/workers/index.ts';
import { GOOD, PROMPT, SCHEMA, seatingFor } from '../seats/support.ts';
import { Machine } from '../setup/machine.ts';
import { shop } from '../support/shop.ts';
import { carryOut, orderFor, shell } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

describe('a command', () => {
  test('gets the brief, the worktree and its variables, and nothing of its caller', async () => {
    const repo = Machine.create({ 'work.sh': '#!/bin/sh\ncat > brief.txt; env > env.txt; printf "one\\r\\n\\nlast"' });
    chmodSync(repo.path('work.sh'), 0o755);
    const order = orderFor(repo, { command: ['./work.sh'] });
    for (const name of ['GIT_DIR', 'CLAUDECODE', 'CODEX_THREAD_ID', 'READBACK_SEAT']) vi.stubEnv(name, 'caller');
    expect(await carryOut(order)).toMatchObject({ ending: 'exited', events: ['notice: one', 'notice: last'] });
    const [brief, env] = ['brief.txt', 'env.txt'].map((name) => readFileSync(join(order.folder, name), 'utf8'));
    expect(brief).toBe(order.brief);
    const own = [`READBACK_REPORT=${order.reportFile}`, 'READBACK_CHAT=off', 'READBACK_RUN=r1'];
    expect(env.split('\n').filter((line) => own.includes(line))).toHaveLength(3);
    expect(env.split('\n').filter((line) => line.endsWith('=caller'))).toEqual([]);
  });

  test('that fails, or cannot start, is an outcome with its cause', async () => {
    const repo = shop({ 'plain.txt': 'no program' });
    const order = orderFor(repo, shell('echo broken >&2; exit 7'));
    const failed = { ending: 'failed', notice: 'It exited with 7. broken', events: ['notice: broken'] };
    expect(await carryOut(order)).toMatchObject(failed);
    for (const [seat, cause] of [
      [{ command: ['./plain.txt'] }, 'EACCES'],
      [{ command: ['./gone'] }, 'does not exist'],
      [{ provider: 'openai', model: 'm' }, 'has no tools'],
    ])
      expect(await carryOut({ ...order, seat })).toMatchObject({
        ending: 'failed',
        notice: expect.stringContaining(cause),
      });
  });

  test('has its secrets masked and its output bounded', async () => {
    vi.stubEnv('SHOP_API_TOKEN', 'k3yk3y-0f-the-sh0p');
    const key = ['BEGIN', 'END']
      .map((edge) => `echo "-----${edge} RSA PRIVATE KEY-----"`)
      .join('; echo MIIEowIBAAKCAQ; ');
    const script = `printf '%0990d%s\\n' 0 $SHOP_API_TOKEN; ${key}; seq 50000; echo $SHOP_API_TOKEN`;
    const { events, notice } = await carryOut(orderFor(shop(), shell(script)));
    expect(`${events}${notice}`).not.toMatch(/k3y|MIIE/);
    expect(events).toHaveLength(2001);
    expect(events.at(-1)).toContain('no more are shown');
    expect(notice).toMatch(/^….{0,2000}$/s);
    expect(notice).toMatch(/50000\n\[secret\]$/);
  });
});

describe('an agent CLI', () => {
  function scratchHome(files = {}) {
    const machine = Machine.create().write(files);
    for (const name of ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'GEMINI_CLI_HOME', 'GEMINI_CLI_TRUST_WORKSPACE'])
      vi.stubEnv(name, '');
    vi.stubEnv('HOME', machine.beside('home'));
    return machine;
  }

  test.for([
    ['claude-code', { '../home/.claude/settings.json': '{"disableAllHooks":true}' }, 'cannot run the guard'],
    ['codex', { '../home/.codex/config.toml': 'features.hooks = false' }, 'cannot run the guard'],
    ['codex', { '../home/.codex/config.toml': 'features.' }, 'cannot be read'],
    ['gemini', { '../home/.gemini/settings.json': '{"hooksConfig":{"enabled":false}}' }, 'cannot run the guard'],
    ['gemini', { '.gemini/settings.json': '{}' }, 'you have not trusted'],
  ])('%s cannot work with %j', ([agent, files, reason]) => {
    const [machine, seat] = [scratchHome(), { agent, program: process.execPath }];
    expect(obstacleToWork(seat, machine.root)).toBeUndefined();
    expect(obstacleToWork(seat, machine.write(files).root)?.reason).toContain(reason);
  });

  test('that acts without having loaded the guard is ended', async () => {
    const machine = scratchHome();
    const event = JSON.stringify({ type: 'item.started', item: { id: '1', type: 'command_execution', command: 'ls' } });
    const program = machine.beside('bin/deaf');
    writeFileSync(
      program,
      `#!/bin/sh\necho '{"type":"item.started","item":{"type":"file_change","changes":7}}'\necho '${event}'\nsleep 60`,
      { mode: 0o755 },
    );
    expect(await carryOut(orderFor(machine, { agent: 'codex', program }))).toMatchObject({
      ending: 'failed',
      notice: expect.stringContaining("did not load Readback's guard"),
      events: ['command: ls'],
    });
  });
});

describe('an ACP agent', () => {
  const playing = (script) => ({
    acp: [process.execPath, resolve('test/workers/acp-agent.mjs'), JSON.stringify(script)],
  });

  test("is answered with the guard's decision, and never for good", async () => {
    const order = orderFor(shop());
    const edit = (name) => ({ kind: 'edit', locations: [{ path: join(order.folder, name) }] });
    const run = (command) => ({ kind: 'execute', rawInput: { command } });
    writeFileSync(join(order.folder, 'src/draft.js'), 'unsaved');
    const calls = [run('npm test'), run(['sh', '-c', 'rm -r src']), edit('src/price.js'), edit('readback.yaml')];
    const { events, ...outcome } = await carryOut({ ...order, seat: playing({ calls }) });
    expect(outcome).toMatchObject({ ending: 'exited', tokens: { input: 7, output: 3 } });
    expect(events.slice(1)).toEqual([
      'command: npm test',
      "command: sh -c 'rm -r src'",
      expect.stringMatching(/^denied: .*rm -r src.*readback approve/),
      'file: src/price.js',
      'file: readback.yaml',
      expect.stringMatching(/^denied: .*Readback's settings/),
      'notice: allow_once;reject_once;allow_once;reject_once;',
    ]);
  });

  test.for([
    ['is signed out', playing({ ending: 'signed-out' }), 'failed', 'Authentication required'],
    ['refuses', playing({ ending: 'refusal' }), 'failed', 'stopped early: refusal'],
    ['hangs', playing({ ending: 'hang' }), 'timed-out', ''],
    ['is no agent', { acp: ['true'] }, 'failed', 'starts it as an ACP agent'],
    ['crashes', { acp: ['sh', '-c', 'echo no such flag >&2; exit 2'] }, 'failed', 'exited with 2. no such flag'],
  ])('that %s', async ([, seat, ending, cause]) => {
    const outcome = await carryOut(orderFor(shop(), seat, { timeoutSeconds: ending === 'failed' ? 60 : 2 }));
    expect(outcome).toMatchObject({ ending, notice: expect.stringContaining(cause) });
  });

  test('never judges, and is ready in doctor', async () => {
    const seats = { open: { acp: ['node', 'agent.js'] } };
    const machine = Machine.create({ 'readback.yaml': JSON.stringify({ seats }) }).write({ 'work.txt': 'under way' });
    const description = describeWorker(seats.open);
    expect((await machine.doctor()).seats).toMatchObject([{ name: 'open', description, obstacle: null }]);
    const { seating } = seatingFor({ seats });
    for (const name of ['open', undefined])
      expect((await seating.open(name).ask(PROMPT, SCHEMA)).failure.reason).toContain('can only be a worker');
    const withJudge = seatingFor({ seats: { ...seats, judge: { command: ['/bin/echo', JSON.stringify(GOOD)] } } });
    expect(withJudge.seating.openSeveral(3).map(({ name }) => name)).toEqual(['judge']);
  });
});
