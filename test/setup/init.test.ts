// @module-tag slow
import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agentIn, HOOKED_AGENTS } from '../../src/agents/list.ts';
import { CLI } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';
import { FILES, Machine } from './machine.ts';

const CLAUDE = FILES['claude-code'];
const GUARD = { matcher: 'Bash', hooks: [{ type: 'command', command: 'node /guard/dist/cli.cjs hook claude-code' }] };
const SETTINGS = `${JSON.stringify({ permissions: { deny: ['Read(.env)'] }, hooks: { PreToolUse: [GUARD] } }, null, 4)}\n`;
const commandIn = (machine, file, event = 'Stop') => machine.json(file).hooks[event].at(-1).hooks[0].command;

describe('finding agents', () => {
  test('by program or by folder, and none is run', async () => {
    const machine = Machine.create().write({ '../bin/codex': '#!/bin/sh\necho > ran\n', '../home/.gemini/x': '' });
    chmodSync(machine.beside('bin/codex'), 0o755);
    const { stdout } = await machine.run(['init', '--yes', '--format', 'json']);
    const { version, agents, todo } = JSON.parse(stdout);
    expect([version, agents.map(({ id }) => id)]).toEqual([1, ['codex', 'gemini']]);
    expect(todo.map(({ next }) => next)).toEqual([
      expect.stringContaining('Hooks need review'),
      expect.stringContaining('trust the folder'),
    ]);
    for (const name of ['ran', '../home/.codex', '../home/.gemini/trustedFolders.json'])
      expect(existsSync(machine.path(name))).toBe(false);
  });

  test.for([
    [['--yes'], '--agent'],
    [['--yes', '--agent', 'cursor'], 'claude-code, codex, gemini'],
    [['--agent', 'codex'], '--yes'],
    [['--yes', '--agent', 'codex', '-C', '../home'], '--user'],
    [['--yes', '--agent', 'codex', '--user', '--run-tests', '-C', '../home'], 'readback.yaml'],
    [['--remove', '--run-tests'], '--remove'],
  ])('init %j exits 2 and names %s', async ([flags, next]) => {
    const machine = Machine.create();
    expect(await machine.run(['init', ...flags])).toMatchObject({ code: 2, stderr: expect.stringContaining(next) });
    expect(machine.git('status', '--short', '--ignored')).toBe('');
  });
});

test.for([
  ['claude-code', 1],
  ['codex', 1],
  ['gemini', 1000],
])(
  '%s gets every event, out of sight of git, and --remove leaves nothing',
  { tags: 'everyday' },
  async ([agent, unit]) => {
    const machine = Machine.create();
    const exclusions = machine.read('.git/info/exclude');
    await machine.install(agent);
    const { hooks } = machine.json(FILES[agent]);
    expect(Object.keys(hooks)).toEqual(Object.keys(agentIn(HOOKED_AGENTS, agent).events));
    for (const [event, moment] of Object.entries(agentIn(HOOKED_AGENTS, agent).events)) {
      expect(hooks[event][0].hooks[0].timeout).toBe(
        ({ stop: 300, prompt: 30, 'before-tool': 30 }[moment] ?? 10) * unit,
      );
      if (moment.endsWith('tool'))
        expect('Read read_file TodoWrite'.split(' ')).not.toContainEqual(
          expect.stringMatching(hooks[event][0].matcher),
        );
    }
    expect(machine.git('status', '--short')).toBe('');
    await machine.install(agent, '--remove');
    expect(existsSync(machine.path(FILES[agent]))).toBe(false);
    expect(machine.read('.git/info/exclude')).toBe(exclusions);
  },
);

describe('an existing file', () => {
  test('keeps its hooks, is backed up, and is not written a second time', { tags: 'everyday' }, async () => {
    const machine = Machine.create().write({ [CLAUDE]: SETTINGS });
    const { backups } = JSON.parse((await machine.install('claude-code', '--format', 'json')).stdout);
    expect(backups.map((path) => readFileSync(path, 'utf8'))).toContain(SETTINGS);
    expect(machine.json(CLAUDE).hooks.PreToolUse).toEqual([GUARD, expect.anything()]);
    const { ino } = statSync(machine.path(CLAUDE));
    expect((await machine.run(['init', '--agent', 'claude-code'])).code).toBe(0);
    expect(statSync(machine.path(CLAUDE)).ino).toBe(ino);
    await machine.install('claude-code', '--remove');
    expect(machine.read(CLAUDE)).toBe(SETTINGS);
  });

  test('keeps its link, mode, byte order mark and line ends', async () => {
    const text = `\ufeff${SETTINGS.replaceAll('\n', '\r\n')}`;
    const machine = Machine.create().write({ '../dotfiles/claude.json': text });
    const [link, real] = [machine.beside('home/.claude/settings.json'), machine.beside('dotfiles/claude.json')];
    chmodSync(real, 0o640);
    mkdirSync(machine.beside('home/.claude'));
    symlinkSync(real, link);
    await machine.install('claude-code', '--user');
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(statSync(real).mode & 0o777).toBe(0o640);
    expect(readFileSync(real, 'utf8')).toMatch(/^\ufeff([^\r\n]*\r\n){30,}$/);
    await machine.install('claude-code', '--user', '--remove');
    expect(readFileSync(real, 'utf8')).toBe(text);
  });

  test.for([
    ['{\n  "a": 1,\n}\n', 'line 3: a comma'],
    ['{\n  // why\n}\n', 'line 2: this agent does not allow comments'],
    ['{\n  "a": 1\n  "b": 2\n}', 'line 3: not valid JSON (comma expected)'],
    ['[]', 'line 1: the file must hold an object'],
    ['{\n"hooks": []}', 'line 2: "hooks" must be an object'],
    ['{"hooks": {\n"Stop": {}}}', 'line 2: "hooks.Stop" must be a list'],
    [Buffer.from('\ufeff{}', 'utf16le'), 'not UTF-8'],
  ])('that is broken stops everything: %#', async ([text, cause]) => {
    const machine = Machine.create().write({ [FILES.codex]: text });
    const result = await machine.run(['init', '--yes', '--agent', 'claude-code', '--agent', 'codex']);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
    expect(readFileSync(machine.path(FILES.codex))).toEqual(Buffer.from(text));
    expect(existsSync(machine.path(CLAUDE))).toBe(false);
  });

  test('with a stale path is repaired, and until then only warns', async () => {
    const machine = Machine.create();
    await machine.install('gemini');
    const good = machine.read(FILES.gemini);
    machine.write({ [FILES.gemini]: good.replaceAll(`"command": "'`, `"command": "'/gone`) });
    const stale = await machine.start('sh', ['-c', commandIn(machine, FILES.gemini, 'BeforeTool')]).done;
    expect(stale.code).toBe(1);
    expect((await machine.install('gemini')).stdout).toContain('update the hooks');
    expect(machine.read(FILES.gemini)).toBe(good);
  });

  test("that git tracks gets this machine's paths only with a warning, and none if Readback is on the PATH", async () => {
    const machine = Machine.create({ [FILES.codex]: '{}\n' });
    expect((await machine.install('codex')).stdout).toContain("this machine's paths. Do not commit it");
    symlinkSync(CLI, machine.beside('bin/readback'));
    expect((await machine.install('codex')).stdout).not.toContain('Do not commit');
    expect(commandIn(machine, FILES.codex)).toMatch(/^readback hook codex/);
    await machine.install('codex', '--remove');
    expect(machine.git('status', '--short', '--ignored')).toBe('');
  });
});

describe('scope', () => {
  test("--user honours each agent's own variable, and needs no repository", async () => {
    const machine = Machine.create();
    const [a, b, c] = ['a', 'b', 'c'].map((name) => machine.beside(name));
    await machine.run(['init', '--yes', '--user', '--agent', ...Object.keys(FILES)], {
      cwd: machine.beside('home'),
      env: { CLAUDE_CONFIG_DIR: a, CODEX_HOME: b, GEMINI_CLI_HOME: c },
    });
    for (const file of ['../a/settings.json', '../b/hooks.json', '../c/.gemini/settings.json'])
      expect(machine.read(file)).toContain('readback');
  });

  test('hooks in the home folder get no second set, and outlast a plain --remove', async () => {
    const machine = Machine.create();
    await machine.install('codex', '--user');
    await machine.install('codex');
    expect(existsSync(machine.path(FILES.codex))).toBe(false);
    expect((await machine.install('codex', '--remove')).stdout).toContain('`readback init --remove --user`');
  });

  test("removal in one worktree keeps another's file out of commits", async () => {
    const machine = Machine.create();
    machine.git('worktree', 'add', '../second');
    await machine.install('codex');
    await machine.install('codex', '-C', '../second');
    await machine.install('codex', '--remove');
    expect(machine.git('-C', '../second', 'status', '--short', '--ignored')).toBe('!! .codex/');
  });
});

test('--dry-run and a no write nothing', { tags: 'everyday' }, async (context) => {
  needs(context, 'script');
  const machine = Machine.create().withoutSandbox();
  const dry = await machine.run(['init', '--agent', 'codex', '--run-tests', '--dry-run']);
  expect(dry).toMatchObject({ code: 0, stdout: expect.stringMatching(/hook codex.*gate\.runTests/s) });
  expect((await machine.inTerminal(['init', '--agent', 'codex'], 'y\nn\n')).code).toBe(1);
  expect(machine.git('status', '--short', '--ignored')).toBe('');
});
