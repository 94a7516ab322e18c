import { expect, test } from 'vitest';
import type { CommandRequest, CommandRun } from '../../src/services/sandbox/command-run.ts';
import { HookFallback } from '../../src/services/sandbox/hook-fallback.ts';
import { Repo } from '../support/repo.ts';

/** Answers with what `outcome` gives, and lists the runs. */
function scripted(outcome: (request: CommandRequest) => Partial<CommandRun>) {
  const runs: string[] = [];
  const fallback = new HookFallback(async (request) => {
    runs.push([request.tree, request.withoutHooks && 'plain', request.again && 'again'].filter(Boolean).join(' '));
    return { exitCode: 1, tests: [], runners: [], output: '', place: 'a copy', ...outcome(request) } as CommandRun;
  });
  const run = (tree: string, again?: boolean) => fallback.run({ tree, again, command: 'test', folder: '', label: '' });
  return { runs, run };
}

test('an ordinary failing test runs once', async () => {
  const { runs, run } = scripted(() => ({ tests: [{ group: 'a', title: ['adds'], status: 'failed' }] }));
  await run('head');
  expect(runs).toEqual(['head']);
});

test('a failure without hooks stands in for the check for flakiness, and gives the output', async () => {
  const { runs, run } = scripted(({ withoutHooks }) => ({ output: withoutHooks ? 'its own' : 'hooked' }));
  expect(await run('head')).toMatchObject({ exitCode: 1, output: 'its own', place: 'a copy' });
  expect(await run('head', true)).toMatchObject({ exitCode: 1 });
  expect(runs).toEqual(['head', 'head plain']);
});

test('a flaky command is not put down to the hooks', async () => {
  const { run } = scripted(({ withoutHooks, again }) => ({ exitCode: withoutHooks || again ? 0 : 1 }));
  const first = await run('head');
  expect([first.exitCode, first.withoutHooks]).toEqual([1, undefined]);
});

test('a command that fails only with hooks runs without on both sides', { tags: 'slow' }, async () => {
  const repo = Repo.create({
    'readback.yaml': 'tests: sh check.sh\n',
    'check.sh': 'case $NODE_OPTIONS in *preload*) exit 9 ;; esac\nnode --test --test-reporter=spec\n',
    'tax.js': 'exports.tax = (total) => total / 10;',
    'tax.test.js': `const test = require('node:test');
      test('zero', () => require('assert').equal(require('./tax.js').tax(0), 0));
      test('a tenth', () => require('assert').equal(require('./tax.js').tax(30), 3));`,
  });
  const honest = await repo.edit('tax.js', 'total / 10', '(2 * total) / 20').verify();
  expect(honest.verdict).toBe('pass');
  expect(honest.check.tests.details.join()).toContain("without Readback's hooks");

  const broken = await repo.edit('tax.js', '/ 20', '/ 10').verify();
  expect(broken.rulesOf()).toEqual(['block tests/command-failed']);
  expect(broken.check.tests.details.join()).toContain("without Readback's hooks");
  expect(JSON.stringify(broken.findings)).toContain('a tenth');
  expect((await repo.edit('tax.test.js', "('a tenth'", ".skip('a tenth'").verify()).verdict).toBe('block');
});
