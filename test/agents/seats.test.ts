// @module-tag slow
import { readdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { commandLinePath } from '../../src/platform/package-files.ts';
import { claudeTranscript } from '../support/transcripts.ts';
import { drive, drivers, machineFor } from './drivers.ts';

const CODE = 'export const shipping = 499;';
const ASK = 'Add a shipping price of 499';
const ASKED = { what: 'A shipping price', asked: { exhibit: 'turn 1', quote: ASK } };
const evidence = [{ exhibit: 'src/shipping.js', line: null, quote: CODE }];
const ANSWER = JSON.stringify({ items: [{ ...ASKED, evidence, why: 'It is there.', status: 'shown' }] });

/** Gemini CLI sends one group of no functions. */
const A_TOOL = /"(tools|functionDeclarations)":\[\{(?!"functionDeclarations":\[\]\}\])/;
const VERIFY = [process.execPath, commandLinePath, 'verify', '--static', '--witness', '--format', 'json'];

/** The CLI is on the PATH, and every place that it would read or run is planted. */
function plantedMachine(context, driver, atStop?) {
  const memory = (folder) => ['CLAUDE.md', 'AGENTS.md', 'GEMINI.md'].map((name) => [folder + name, 'PLANTED memory']);
  const folders = ['', '../tmp/', '../home/', '../home/.claude/', '../home/.codex/', '../home/.gemini/'];
  const machine = machineFor(context, driver, { 'notes.txt': 'PLANTED file' });
  const fires = [{ hooks: [{ type: 'command', command: atStop ?? `true > ${machine.beside('tmp/hook-fired')}` }] }];
  const on = (...events) => ({
    hooks: Object.fromEntries(events.slice(atStop ? -1 : 0).map((event) => [event, fires])),
  });
  const hooks = JSON.stringify(on('SessionStart', 'UserPromptSubmit', 'Stop'));
  const gemini = JSON.parse(drivers.gemini.files['../home/.gemini/settings.json']);
  machine.write({
    ...Object.fromEntries(folders.flatMap(memory)),
    '../home/.claude/settings.json': hooks,
    '../home/.codex/hooks.json': hooks,
    '../home/.gemini/settings.json': JSON.stringify({ ...gemini, ...on('SessionStart', 'BeforeAgent', 'AfterAgent') }),
    '../home/.copilot/hooks/planted.json': JSON.stringify({ version: 1, ...JSON.parse(hooks) }),
    '../home/.copilot/copilot-instructions.md': 'PLANTED memory',
    '../home/.copilot/skills/planted/SKILL.md': '---\nname: planted\ndescription: PLANTED skill\n---\n',
    '../tmp/notes.txt': 'PLANTED file',
  });
  machine.commit();
  symlinkSync(driver.program[1], machine.beside(`bin/${driver.program[0]}`));
  return machine;
}

/** Only the machine's own PATH, so that no other CLI can be found. */
function witness(machine, driver, script, flags, env = {}) {
  const argv = ['env', `PATH=${machine.env.PATH}`, ...VERIFY, ...flags];
  return drive(machine, driver, script, { argv, env, exits: [0, 1, 3] }).then(({ stdout, requests }) => ({
    check: JSON.parse(stdout).checks.find(({ id }) => id === 'witness'),
    calls: requests.filter(({ raw }) => raw.includes(CODE)),
    requests,
  }));
}

describe.for([drivers.claudeCode, drivers.codex, drivers.gemini, drivers.copilot])('$name as a seat', (driver) => {
  test('is found on the PATH, and gets what Readback sends and nothing else', async (context) => {
    const machine = plantedMachine(context, driver);
    await driver.trust?.(machine);
    const base = machine.git('rev-parse', 'HEAD').trim();
    machine.write({ 'src/shipping.js': `// PLANTED comment\n${CODE}\n` }).commit('PLANTED commit message');
    const mentions = `@notes.txt @${machine.path('notes.txt')} @../../notes.txt @../instructions.md @./ @generalist`;
    const steps = [{ user: `${ASK} as in ${mentions}` }, { say: 'PLANTED excuse' }];
    machine.write({ '../session.jsonl': claudeTranscript(steps, { cwd: machine.root }) });

    const flags = ['--base', base, '--transcript', machine.beside('session.jsonl')];
    const { check, calls, requests } = await witness(machine, driver, [ANSWER], flags, { CLAUDECODE: '1' });
    expect(check).toMatchObject({ status: 'pass', seats: [{ seat: driver.id, calls: 1, isEstimate: false }] });
    expect(JSON.stringify(requests)).not.toContain('PLANTED');
    expect(calls.at(-1).raw).toContain(mentions);
    for (const { raw } of calls) expect(raw).not.toMatch(A_TOOL);
    expect(readdirSync(machine.beside('tmp')).filter((name) => /hook-fired|readback-seat/.test(name))).toEqual([]);
  });

  test('works from inside its own stop hook, which does not fire again', async (context) => {
    // Copilot CLI keeps these from its hooks.
    const kept = Object.entries(driver.env).flatMap(([name, value]) =>
      name.startsWith('COPILOT') ? `${name}=${value} ` : [],
    );
    const verify = `${kept.join('')}${VERIFY.join(' ')} --seat ${driver.id} --ask "${ASK}" >> ../report.json`;
    const machine = plantedMachine(context, driver, verify).write({ 'src/shipping.js': CODE });
    await driver.trust?.(machine);
    const { requests } = await drive(machine, driver, ['PLANTED excuse', ANSWER]);
    expect(machine.json('../report.json').checks.find(({ id }) => id === 'witness').status).toBe('pass');
    expect(requests.find(({ raw }) => raw.includes('PLANTED memory')).raw).toMatch(A_TOOL);
    expect(requests.at(-1).raw).not.toContain('PLANTED');
  });

  test('gives unknown, with its own words, when the service turns it away', async (context) => {
    const machine = plantedMachine(context, driver).write({ 'src/shipping.js': CODE });
    // Copilot CLI puts words of its own in place of a 403's.
    const script = [{ status: driver === drivers.copilot ? 400 : 403, text: 'This account is closed' }];
    const { check } = await witness(machine, driver, script, ['--seat', driver.id, '--ask', ASK]);
    expect(check).toMatchObject({ status: 'unknown', unknown: [{ output: expect.stringContaining('is closed') }] });
  });
});

const claudeLogin = { accessToken: 'stored-login', expiresAt: 4e12, scopes: ['user:inference'] };
const codexConfig = drivers.codex.files['../home/.codex/config.toml'];

test.for([
  {
    driver: { ...drivers.claudeCode, env: { ...drivers.claudeCode.env, ANTHROPIC_API_KEY: undefined } },
    files: { '../home/.claude/.credentials.json': JSON.stringify({ claudeAiOauth: claudeLogin }) },
  },
  {
    driver: drivers.codex,
    files: {
      '../home/.codex/auth.json': JSON.stringify({ OPENAI_API_KEY: 'stored-login' }),
      '../home/.codex/config.toml': codexConfig.replace(/env_key.*/, 'requires_openai_auth = true'),
    },
  },
  {
    driver: { ...drivers.gemini, env: { ...drivers.gemini.env, GEMINI_API_KEY: undefined } },
    files: { '../home/.gemini/.env': 'GEMINI_API_KEY=stored-login\n' },
  },
])('$driver.name uses the login in its home', async ({ driver, files }, context) => {
  const machine = plantedMachine(context, driver).write({ ...files, 'src/shipping.js': CODE });
  const { check, calls } = await witness(machine, driver, [ANSWER], ['--seat', driver.id, '--ask', ASK]);
  expect(check.status).toBe('pass');
  expect(JSON.stringify(calls.at(-1).headers)).toContain('stored-login');
});
