// @module-tag slow
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { Repo, tempFolder } from '../support/repo.ts';
import { breakRounding, shop } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';
import { action, pathWithOfflineInstall, sourcesIn } from './runner.ts';

const blocks = [...readFileSync('docs/ci.md', 'utf8').matchAll(/^```\w+\n([\s\S]*?)^```/gm)].map(([, text]) => text);
const [job, workflow, gitlab] = blocks;
const inFolder = (folder) => readdirSync(folder).map((name) => join(folder, name));

test('actionlint accepts every workflow, and knows the Action by its real inputs and outputs', (context) => {
  needs(context, 'actionlint');
  needs(context, 'shellcheck');
  expect([blocks.length, job.trim().split('\n').length]).toEqual([3, 5]);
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
  const scripts = spawnSync('shellcheck', ['-x', ...inFolder('.github/action')], {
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
  const head = breakRounding(repo).commit().git('rev-parse', 'HEAD');
  // In a merged-results pipeline, the job's commit also holds what others have merged since.
  repo.edit('test/price.test.js', "test('adds tax'", "test.skip('adds tax'").commit();
  const env = {
    PATH: pathWithOfflineInstall(),
    HOME: tempFolder(),
    TMPDIR: tempFolder(),
    READBACK_REPOSITORY: pinned.root,
    READBACK_COMMIT: commit,
    CI_JOB_TOKEN: 'job-token',
    CI_COMMIT_SHA: repo.git('rev-parse', 'HEAD'),
    CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: head,
    CI_MERGE_REQUEST_DIFF_BASE_SHA: repo.git('rev-parse', 'HEAD~2'),
    CI_MERGE_REQUEST_DESCRIPTION: '- All tests pass.',
  };
  const { code, stdout, stderr } = await repo.start('sh', ['-ec', parse(gitlab).readback.script.join('\n')], { env })
    .done;
  expect(stdout, stderr).toMatch(/tests\/failing[\s\S]*claims\/contradicted/);
  expect([code, stdout.includes('adds tax')]).toEqual([1, false]);
});
