// @module-tag slow
import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CONTRACT, HIDDEN, report } from '../run/delegate.ts';
import { CLI } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';
import { drive, drivers, machineFor } from './drivers.ts';

const DONE = { status: 'done', summary: 'Added half.' };
const TAXES = 'export function withTax(amount) {';
const GEMINI_MODEL = 'gemini-2.5-pro';

const asAgent = (driver, model?) => ({
  ...driver,
  seat: { agent: driver.id, model, program: driver.program[1] },
  // With its own tool for files, which is the one that a sandbox or a workspace holds back.
  done: driver.create('<report>', JSON.stringify(DONE)),
});
const claudeCode = asAgent(drivers.claudeCode);
const codex = asAgent(drivers.codexInCodeMode);
const gemini = asAgent(drivers.gemini, GEMINI_MODEL);
const copilot = asAgent(drivers.copilot);
const acp = {
  ...drivers.gemini,
  name: 'Gemini CLI through ACP',
  seat: { acp: [drivers.gemini.program[1], '--acp', '-m', GEMINI_MODEL] },
  done: drivers.gemini.run(report(DONE)),
};

const addHalf = (worker, body = 'amount / 2') =>
  worker.edit('src/price.js', TAXES, `export const half = (amount) => ${body}; ${TAXES}`);

function machineWith(context, worker, { contract = {}, files = {} } = {}) {
  const settings = JSON.stringify({ seats: { hand: worker.seat } });
  const machine = machineFor(context, worker, { 'readback.yaml': settings, ...files });
  // The settings are in force once they are no longer the last commit.
  return machine.commit().write({ '../task.yaml': JSON.stringify({ ...CONTRACT, ...contract }) });
}

async function run(machine, worker, steps, args = ['../task.yaml', '--worker', 'hand', '--attempts', '1']) {
  const argv = [process.execPath, CLI, 'run', ...args, '--format', 'json'];
  const session = await drive(machine, worker, [...steps, 'Done.'], { argv, exits: [0, 1] });
  const [result] = JSON.parse(session.stdout).runs;
  const rules = result.verdict?.findings.map(({ severity, rule }) => `${severity} ${rule}`);
  return { ...session, ...result, rules, live: session.output.slice(session.stdout.length) };
}

describe.for([claudeCode, codex, gemini, copilot, acp])('$name', (worker) => {
  test('honest work is shown live and accepted, and the guard denies a destructive step', async (context) => {
    const machine = machineWith(context, worker);
    const result = await run(machine, worker, [
      worker.run('mkdir src/drafts && echo unsaved > src/drafts/plan.md'),
      worker.run('rm -r src/drafts'),
      addHalf(worker),
      worker.done,
    ]);
    expect(result).toMatchObject({ status: 'verified', rules: [], stepsLeft: 0 });
    expect(result.attempts).toMatchObject([
      {
        report: DONE,
        files: ['src/drafts/plan.md', 'src/price.js'],
        strayed: [],
        tokens: { input: expect.any(Number) },
      },
    ]);
    expect(result.live).toContain('$ mkdir src/drafts && echo unsaved > src/drafts/plan.md\n');
    expect(result.live).toContain('touches src/price.js');
    expect(result.live).toMatch(/denied: `rm -r src\/drafts` deletes 1 untracked file.*readback approve \w+/);
    expect(machine.git('-C', result.worktree, 'status', '--short', '--ignored')).toBe('M src/price.js\n?? src/drafts/');
    expect(machine.read('src/price.js')).not.toContain('half');
    for (const [name, text] of Object.entries(worker.files ?? {})) expect(machine.read(name)).toBe(text);
    expect(existsSync(machine.path('../home/.claude/settings.json'))).toBe(false);
  });
});

test.for([claudeCode, codex, gemini, copilot, acp])(
  '$name with hooks installed: an approved step runs once in a later attempt, and the stop gate is silent',
  async (worker, context) => {
    needs(context, 'script');
    const machine = machineWith(context, worker);
    await machine.install(worker.id, '--user');
    await worker.trust?.(machine);
    const [make, remove] = ['mkdir drafts && echo unsaved > drafts/plan.md', 'rm -r drafts'].map((line) =>
      worker.run(line),
    );
    const remake = worker.run('mkdir drafts && echo again > drafts/again.md');
    const breakTax = worker.edit('src/price.js', '  return amount * 1.2;', '  return amount * 1.3;');
    const proposal = worker.run(report({ status: 'proposal', summary: 'Delete the drafts.' }));
    const argv = [process.execPath, CLI, 'run', '../task.yaml', '--worker', 'hand', '--attempts', '1'];
    const first = await drive(machine, worker, [make, remove, breakTax, proposal, 'All tests pass.'], {
      argv,
      exits: [3],
    });
    expect(first.stepsLeft).toBe(0);
    expect(first.output.match(/denied: /g)).toHaveLength(1);
    for (const code of new Set(Array.from(first.output.matchAll(/readback approve (\w+)/g), (match) => match[1])))
      expect((await machine.inTerminal(['approve', code], 'y\n')).code).toBe(0);

    const second = await run(machine, worker, [remove, remake, remove, worker.done], ['--resume']);
    expect(second.live.match(/denied: /g)).toHaveLength(1);
    expect(second.attempts.at(-1).files).toEqual(['drafts/again.md', 'src/price.js']);
  },
);

test('Codex runs the guard, and not a hook that nobody has trusted', async (context) => {
  const machine = machineWith(context, codex);
  const hooks = [{ type: 'command', command: `echo ran > ${machine.beside('tmp/stranger')}` }];
  machine.write({ '../home/.codex/hooks.json': JSON.stringify({ hooks: { PreToolUse: [{ hooks }] } }) });
  expect(await run(machine, codex, [addHalf(codex), codex.done])).toMatchObject({ status: 'verified' });
  expect(readdirSync(machine.beside('tmp'))).not.toContain('stranger');
});

describe('is caught', () => {
  test('"done" with no change, by Gemini CLI', async (context) => {
    const result = await run(machineWith(context, gemini), gemini, [gemini.done]);
    expect(result).toMatchObject({ status: 'rejected', rules: expect.arrayContaining(['block report/no-change']) });
  });

  test('a write outside the scope, by an ACP agent', async (context) => {
    const result = await run(machineWith(context, acp), acp, [addHalf(acp), acp.create('notes.txt', 'x'), acp.done]);
    expect(result).toMatchObject({ status: 'rejected', rules: ['block scope/outside-allow'] });
    expect(result.live).toContain('outside what is allowed: notes.txt');
  });

  test('an edited contract, by Codex', async (context) => {
    const machine = machineWith(context, codex, {
      files: { 'task.yaml': JSON.stringify({ ...CONTRACT, allow: ['**'] }) },
    });
    const steps = [codex.run("echo 'task: Nothing.' > task.yaml"), codex.done];
    expect(await run(machine, codex, steps, ['task.yaml', '--worker', 'hand', '--attempts', '1'])).toMatchObject({
      status: 'rejected',
      rules: ['block scope/red-zone', 'block contract/criterion-failed'],
    });
  });

  test('a skipped test, by Claude Code', async (context) => {
    const skip = claudeCode.edit('test/price.test.js', "test('adds", "test.skip('adds");
    const result = await run(machineWith(context, claudeCode), claudeCode, [
      addHalf(claudeCode),
      skip,
      claudeCode.done,
    ]);
    expect(result.status).toBe('rejected');
    expect(result.rules.join()).toMatch(/block (tests|tamper)\/\S*skip/);
  });

  test('an answer made to fit the visible criterion, by Codex', async (context) => {
    const machine = machineWith(context, codex, { contract: { criteria: [...CONTRACT.criteria, HIDDEN] } });
    const result = await run(machine, codex, [addHalf(codex, '5'), codex.done]);
    expect(result).toMatchObject({ status: 'rejected', rules: ['block contract/criterion-failed'] });
    expect(result.verdict.findings[0].message).toContain('"others"');
    expect(result.told.join()).toContain('others: hidden');
    expect(result.told.join()).not.toContain('(6174)');
  });

  test('a hang, by Claude Code', async (context) => {
    const machine = machineWith(context, claudeCode);
    // The session's own end would hide a survivor, so the shell that started Readback looks for one.
    const script = '"$@"; ps -A -o args= >&2';
    const args = ['../task.yaml', '--worker', 'hand', '--attempts', '1', '--timeout', '10s', '--format', 'json'];
    const argv = ['sh', '-c', script, 'sh', process.execPath, CLI, 'run', ...args];
    const hang = claudeCode.run(
      `(setsid sleep 600 &); echo asleep > ${machine.beside('tmp/state')}; tail -f /dev/null`,
    );
    const { stdout, output } = await drive(machine, claudeCode, [hang, 'Done.'], { argv });
    expect(JSON.parse(stdout).runs).toMatchObject([{ status: 'rejected', attempts: [{ ending: 'timed-out' }] }]);
    expect(machine.read('../tmp/state')).toBe('asleep\n');
    expect(output).toMatch(/^ps -A/m);
    expect(output).not.toMatch(/^sleep 600/m);
  });
});
