// @module-tag slow
import { existsSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { filesUnder } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';
import { FILES, Machine } from './machine.ts';

const CLAUDE = FILES['claude-code'];
const saying = (level, words) => ({ level, what: expect.stringContaining(words), next: expect.any(String) });

async function withHooks(agent, ...flags) {
  const machine = Machine.create();
  await machine.install(agent, ...flags);
  return machine;
}

test('outside a repository it reports on the home folder, and calls the rest unknown', async () => {
  const machine = (await withHooks('gemini', '--user')).write({ '../bin/codex': '' });
  expect(await machine.doctor({ cwd: machine.beside('home') })).toMatchObject({
    version: 1,
    code: 0,
    root: null,
    'claude-code': { found: false, hooks: 'absent', remarks: [] },
    codex: { found: true, hooks: 'absent', remarks: [{ next: 'Run `readback init --agent codex --user`.' }] },
    gemini: { hooks: 'installed', trust: 'unknown', command: 'works', lastFired: null },
    settings: { status: 'unknown' },
    journal: { status: 'unknown' },
  });
});

test('it shows when the hooks last fired, the last fault and a killed stop', async () => {
  const machine = await withHooks('claude-code');
  expect((await machine.run(['doctor'])).stdout).toContain('hooks installed, command works, never fired');
  const input = JSON.stringify({ hook_event_name: 'Stop', session_id: 'a', cwd: machine.root });
  await machine.run(['hook', 'claude-code'], { input });
  expect((await machine.run(['doctor'])).stdout).toMatch(/last fired (just now|\d+ seconds? ago)/);

  const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();
  const remarksWith = async (activity) => {
    machine.write({ '../state/hooks/claude-code.json': JSON.stringify({ version: 1, ...activity }) });
    return (await machine.doctor())['claude-code'].remarks;
  };
  expect(await remarksWith({ unfinishedSince: minutesAgo(1) })).toEqual([]);
  expect(
    await remarksWith({ unfinishedSince: minutesAgo(6), fault: { message: 'disk full', time: minutesAgo(9) } }),
  ).toEqual([saying('note', 'disk full'), saying('note', 'was killed')]);
});

describe('hooks that cannot work', () => {
  test.for([
    ['claude-code', '.claude/settings.json', '{"disableAllHooks": true}'],
    ['codex', '../home/.codex/config.toml', '[features]\nhooks = false\n'],
    ['gemini', '../home/.gemini/settings.json', '{"hooksConfig": {"enabled": false}}'],
    ['gemini', '../home/.gemini/settings.json', '{"hooksConfig": {"disabled": ["readback"]}} // for now'],
  ])('%s is switched off by %s: %s', async ([agent, file, text]) => {
    const machine = (await withHooks(agent)).write({ [file]: text });
    const report = await machine.doctor();
    expect(report).toMatchObject({ code: 1, [agent]: { switchedOff: true }, hooks: { status: 'off' } });
    expect(report[agent].remarks).toContainEqual(saying('problem', machine.path(file)));
  });

  test.for([
    ['a stale path', /(?<=' ')(?=\/)/g, '/gone', { command: 'fails' }],
    ['a missing event', '"Stop"', '"Halt"', { hooks: 'incomplete' }],
    ['a short time-out', '300', '3', { hooks: 'incomplete' }],
    ['a narrower matcher', 'Bash|', '', { hooks: 'incomplete' }],
    ['a broken file', '{', '{,', { hooks: 'unknown' }],
  ])('%s', async ([, from, to, health]) => {
    const machine = (await withHooks('claude-code')).edit(CLAUDE, from, to);
    expect(await machine.doctor()).toMatchObject({ code: 1, healthy: false, 'claude-code': health });
  });

  test('a byte order mark that the agent cannot read past, which init takes out', async () => {
    const machine = (await withHooks('codex')).edit(FILES.codex, '{', '\ufeff{');
    expect((await machine.doctor()).codex.remarks).toContainEqual(saying('problem', 'byte order mark'));
    await machine.install('codex');
    expect(machine.read(FILES.codex)[0]).toBe('{');
  });

  test("a repository's own command is never run", { tags: 'everyday' }, async () => {
    const machine = (await withHooks('claude-code')).edit(CLAUDE, /"command": "(?=')/g, '"command": "echo > ran; ');
    expect((await machine.doctor())['claude-code'].command).toBe('unknown');
    expect(existsSync(machine.path('ran'))).toBe(false);
  });
});

describe('trust', () => {
  test("Gemini CLI's nearest rule decides, and a broken list is unknown", async () => {
    const machine = await withHooks('gemini');
    const trustWith = async (rules) => {
      machine.write({ '../home/.gemini/trustedFolders.json': rules ? JSON.stringify(rules) : '{' });
      return (await machine.doctor()).gemini.trust;
    };
    const parent = { [machine.beside('x')]: 'TRUST_PARENT' };
    expect(await trustWith({})).toBe('untrusted');
    expect(await trustWith(parent)).toBe('trusted');
    expect(await trustWith({ ...parent, [machine.root]: 'DO_NOT_TRUST' })).toBe('untrusted');
    expect(await trustWith(undefined)).toBe('unknown');
  });

  test('Codex needs the folder and then the hooks, and broken settings are unknown', async () => {
    const machine = await withHooks('codex');
    const healthWith = async (text) => (await machine.write({ '../home/.codex/config.toml': text }).doctor()).codex;
    expect((await healthWith('')).remarks).toEqual([saying('problem', 'this folder is not trusted')]);
    expect((await healthWith(`projects."${machine.root}".trust_level = "trusted"`)).remarks).toEqual([
      saying('problem', 'they have not been trusted'),
    ]);
    expect(await healthWith('\n[')).toMatchObject({ trust: 'unknown', remarks: [saying('note', 'line 2')] });
  });
});

describe('guarantees', () => {
  test('the sandbox is enforced only where it works and is on', async (context) => {
    needs(context, 'bubblewrap');
    const machine = Machine.create();
    const statusWith = async (text) =>
      (await machine.write({ 'readback.yaml': text }).commit().commit().doctor()).sandbox.status;
    expect(await statusWith('')).toBe('enforced');
    expect(await statusWith('sandbox: false')).toBe('advisory');
    rmSync(machine.beside('bin/bwrap'));
    expect(await statusWith('')).toBe('advisory');
    expect(await statusWith('sandbox: { required: true }')).toBe('broken');
  });

  test('settings are enforced only in CI, and a waiting or broken edit is named', async () => {
    const machine = Machine.create();
    expect((await machine.doctor({ env: { CI: 'true' } })).settings.status).toBe('enforced');
    expect((await machine.write({ 'readback.yaml': 'tests: false' }).doctor()).settings).toMatchObject({
      status: 'advisory',
      why: expect.stringContaining('not in force yet'),
    });
    expect(await machine.write({ 'readback.yaml': 'test: x' }).doctor()).toMatchObject({
      code: 1,
      settings: { status: 'broken' },
    });
  });

  test('the guard needs the hooks, and approvals are enforced only with signers in CI', async () => {
    const machine = Machine.create({
      'readback.yaml': 'approvals: { signers: { owner: ssh-ed25519 AAAAC3Nz } }',
    }).commit();
    expect(await machine.doctor()).toMatchObject({ guard: { status: 'off' }, approvals: { status: 'advisory' } });
    await machine.install('claude-code');
    expect(await machine.doctor({ env: { CI: 'true' } })).toMatchObject({
      guard: { status: 'advisory' },
      approvals: { status: 'enforced' },
    });
  });

  test('a damaged journal is broken', async () => {
    const machine = Machine.create();
    expect((await machine.doctor()).journal.status).toBe('advisory');
    const journal = filesUnder(machine.home).find((path) => path.endsWith('journal.sqlite'));
    machine.write({ [journal.replace(machine.home, '../state')]: 'not a database' });
    expect(await machine.doctor()).toMatchObject({ code: 1, journal: { status: 'broken' } });
  });
});
