// @module-tag slow
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { CLI, Repo, tempFolder } from '../support/repo.ts';
import { breakRounding, refactor, shop } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';
import { action, pathWithOfflineInstall, sourcesIn } from './runner.ts';

const blocks = [...readFileSync('docs/ci.md', 'utf8').matchAll(/^```\w+\n([\s\S]*?)^```/gm)].map(([, text]) => text);
const [job, workflow, gitlab, hook] = blocks;
const inFolder = (folder) => readdirSync(folder).map((name) => join(folder, name));

test('actionlint accepts every workflow, and knows the Action by its real inputs and outputs', (context) => {
  needs(context, 'actionlint');
  needs(context, 'shellcheck');
  expect([blocks.length, job.trim().split('\n').length]).toEqual([4, 5]);
  const lint = (workflows) => {
    const repo = Repo.create().write({ 'readback/action.yml': readFileSync('action.yml') });
    for (const [index, text] of workflows.entries())
      repo.write({ [`.github/workflows/${index}.yml`]: text.replaceAll('OWNER/readback@COMMIT', './readback') });
    return spawnSync('actionlint', ['-oneline'], { cwd: repo.root, encoding: 'utf8' });
  };
  // actionlint does not read the steps of a composite action, so they are shown to it as a workflow's.
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: 'string' }]));
  const jobs = { steps: { 'runs-on': 'ubuntu-latest', steps: action.runs.steps } };
  const all = [
    ...inFolder('.github/workflows').map((path) => readFileSync(path, 'utf8')),
    stringify({ on: 'pull_request', jobs: parse(job) }),
    stringify({ on: { workflow_call: { inputs } }, jobs }),
    workflow,
  ];
  expect(lint(all)).toMatchObject({ status: 0, stdout: '' });
  expect(lint([workflow.replaceAll('outputs.sarif', 'outputs.absent')]).stdout).toContain('"absent" is not defined');
  const scripts = spawnSync('shellcheck', ['-x', '-', ...inFolder('.github/action')], {
    input: hook,
    encoding: 'utf8',
  });
  expect(scripts).toMatchObject({ status: 0, stdout: '' });
});

test("the GitLab job builds its pinned commit, and keeps the job's variables from the tests", async () => {
  const pinned = Repo.create();
  sourcesIn(pinned.root);
  const commit = pinned.commit().git('rev-parse', 'HEAD');
  pinned.write({ 'scripts/build.mjs': 'process.exit(9)' }).commit();
  const repo = shop({ 'readback.yaml': 'tests: node --test\ninstall: test -z "$CI_JOB_TOKEN"\n' });
  breakRounding(repo).commit();
  const env = {
    PATH: pathWithOfflineInstall(),
    HOME: tempFolder(),
    TMPDIR: tempFolder(),
    READBACK_REPOSITORY: pinned.root,
    READBACK_COMMIT: commit,
    CI_JOB_TOKEN: 'job-token',
    CI_COMMIT_SHA: repo.git('rev-parse', 'HEAD'),
    CI_MERGE_REQUEST_DIFF_BASE_SHA: repo.git('rev-parse', 'HEAD^'),
    CI_MERGE_REQUEST_DESCRIPTION: '- All tests pass.',
  };
  const { code, stdout, stderr } = await repo.start('sh', ['-ec', parse(gitlab).readback.script.join('\n')], { env })
    .done;
  expect(stdout, stderr).toMatch(/tests\/failing[\s\S]*claims\/contradicted/);
  expect(code).toBe(1);
});

test('the pre-push hook judges what is pushed', async () => {
  const [repo, remote, programs] = [
    shop({ 'readback.yaml': 'tests: node --test\n' }),
    Repo.create(undefined, ['--bare']),
    tempFolder(),
  ];
  repo.git('remote', 'add', 'origin', remote.root);
  repo.git('push', '-u', 'origin', 'main');
  writeFileSync(repo.path('.git/hooks/pre-push'), hook, { mode: 0o755 });
  writeFileSync(join(programs, 'readback'), `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`, { mode: 0o755 });
  const push = (...refs) =>
    repo.start('git', ['push', 'origin', ...refs], { env: { PATH: `${programs}:${process.env.PATH}` } }).done;

  breakRounding(refactor(repo).commit());
  expect((await push('main')).code).toBe(0);
  repo.git('checkout', '-b', 'work');
  repo.commit().git('checkout', 'main');
  expect(await push('work')).toMatchObject({ code: 1, stdout: expect.stringContaining('tests/failing') });
  expect((await push('work:main')).code).toBe(1);
  expect(remote.git('for-each-ref', '--format=%(objectname)')).toBe(repo.git('rev-parse', 'main'));

  remote.git('branch', 'old', 'main');
  repo.commit('Empty').git('tag', 'v1');
  expect(await push('main', 'v1', ':old')).toMatchObject({ code: 0, stdout: '' });
});
