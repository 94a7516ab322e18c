// @module-tag slow
import { expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';

const SHOP = { 'rate.sh': 'echo 10\n', 'run-tests.sh': '[ "$(sh rate.sh)" = 10 ]\n' };
const WORKFLOW = '.github/workflows/ci.yml';

test.for<[Parameters<typeof needs>[1], Record<string, string>]>([
  ['just', { justfile: 'test *args:\n    sh run-tests.sh {{args}}\n' }],
  ['task', { 'Taskfile.yml': 'version: 3\ntasks:\n  test:\n    status: ["true"]\n    cmds: [sh run-tests.sh]\n' }],
])('runs the test recipe of %s', async ([tool, files], context) => {
  needs(context, tool);
  const repo = Repo.create({ ...SHOP, ...files });
  expect((await repo.write({ 'rate.sh': 'echo "10"\n' }).verify()).verdict).toBe('pass');
  expect((await repo.write({ 'rate.sh': 'echo 5\n' }).verify()).verdict).toBe('block');
});

test("runs what the base's workflow runs, whatever the change makes of it", async () => {
  const workflow = 'on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: sh run-tests.sh\n';
  const repo = Repo.create({ ...SHOP, [WORKFLOW]: workflow });
  expect((await repo.write({ 'rate.sh': 'echo "10"\n' }).verify()).verdict).toBe('pass');
  repo.write({ 'rate.sh': 'echo 5\n' }).edit(WORKFLOW, 'sh run-tests.sh', 'echo fine');
  expect((await repo.verify()).rulesOf('tests/')).toEqual(['block tests/command-failed']);
});
