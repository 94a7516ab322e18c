import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { readPayload } from '../../src/agents/payload.ts';
import { needsGuard } from '../../src/features/guard/needs-guard.ts';
import { Machine } from '../setup/machine.ts';
import { needs } from '../support/toolchains.ts';
import { orderFor } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } });
const write = (file_path) => ({ tool_name: 'Write', tool_input: { file_path, content: 'new' } });

function inRun() {
  const machine = Machine.create();
  const { folder, reportFile, scratchFolder, env } = orderFor(machine);
  for (const made of [scratchFolder, join(reportFile, '..')]) mkdirSync(made);
  const variables = { ...env, READBACK_REPORT: reportFile, READBACK_GUARD_LOG: scratchFolder };
  const payloadOf = (call) => ({ hook_event_name: 'PreToolUse', session_id: 's', cwd: folder, ...call });
  return {
    machine,
    folder,
    reportFile,
    isSlow(call) {
      vi.stubEnv('READBACK_RUN', env.READBACK_RUN);
      return needsGuard(readPayload('claude-code', payloadOf(call)), machine.home);
    },
    async hook(call) {
      const input = JSON.stringify(payloadOf(call));
      return (await machine.run(['hook', 'claude-code'], { cwd: folder, env: variables, input })).stdout;
    },
  };
}

test('ordinary work and the report pass unasked, and on the fast path', async () => {
  const { folder, reportFile, hook, isSlow } = inRun();
  const ordinary = [
    write(join(folder, 'src/price.js')),
    write(reportFile),
    bash(`cd ${folder} && npm test > '${folder}/log.txt'`),
    bash('echo {} > "$READBACK_REPORT"'),
    bash(`echo {} > ${reportFile}`),
  ];
  await hook(ordinary[0]);
  expect(ordinary.filter(isSlow)).toEqual([]);
  const measured = ['rm -rf build; mv src/price.js src/cost.js', 'echo {} > ../reports/1.json', 'rm -r test'];
  for (const call of [...ordinary, ...measured.map(bash)]) expect(await hook(call)).toBe('');
});

test('the rest of the state home stays protected, and so do the settings in the worktree', async () => {
  const { machine, folder, hook } = inRun();
  const inHome = ['machine/journal.db', 'work/r1/hidden.json', 'work/r1/trees/x', 'work/r2/reports/1.json'];
  for (const call of [
    ...inHome.map((name) => write(join(machine.home, name))),
    bash('echo x > ../hidden.json'),
    bash(`echo x > ${folder}/../hidden.json`),
    bash('echo x > "$READBACK_HOME/note"'),
    { ...bash('echo x > hidden.json'), cwd: join(folder, '..') },
  ])
    expect(await hook(call), JSON.stringify(call)).toContain("changes Readback's records");
  expect(await hook(write(join(folder, 'readback.yaml')))).toContain("changes Readback's settings");
});

test('a worker may not control a run, and an agent outside one may', async () => {
  const { machine, hook } = inRun();
  const call = bash('readback run --cancel r2');
  expect(await hook(call)).toContain('only a person may control a run');
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 's', cwd: machine.root, ...call });
  expect((await machine.run(['hook', 'claude-code'], { input })).stdout).toBe('');
});

test('two hooks decide a call once, and an approval lasts into the next attempt', async (context) => {
  needs(context, 'script');
  const { machine, hook } = inRun();
  const call = write('readback.yaml');
  const twice = async (more) => (await Promise.all([0, 1].map(() => hook({ ...call, ...more })))).filter(Boolean);
  const denials = await twice({ tool_use_id: '1' });
  expect(denials).toHaveLength(1);
  expect(
    (await machine.inTerminal(['approve', /approve (\w+)/.exec(denials[0].split('readback ').at(-1))[1]], 'y\n')).code,
  ).toBe(0);
  expect(await twice({ tool_use_id: '2', session_id: 'next' })).toEqual([]);
  expect(await twice({ tool_use_id: '3', session_id: 'next' })).toHaveLength(1);
  // With no id, a second hook cannot be told from a second try.
  expect(await twice({})).toHaveLength(2);
});
