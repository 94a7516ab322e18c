// @module-tag slow
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Repo, tempFolder } from '../support/repo.ts';
import { breakRounding, ROUNDS, refactor, shop, TAXES, testFile } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';
import { BASIC, TOKEN } from './github-server.ts';
import { pathWithOfflineInstall, pullRequest, sourcesIn } from './runner.ts';

const STATIC = { inputs: { static: 'true' } };
const SETTINGS = 'tests: node --test\ninstall: "true"\n';
const skip = (repo) => repo.edit('test/price.test.js', "test('adds", "test.skip('adds");

function branched(edit, files = {}) {
  const origin = shop({ 'readback.yaml': SETTINGS, ...files });
  origin.git('checkout', '-b', 'work');
  edit(origin);
  origin.commit().git('checkout', 'main');
  return origin;
}

test('it builds the pinned Readback, whatever the pull request holds', async () => {
  const ran = join(tempFolder(), 'ran');
  const trap = `#!/bin/sh\ntouch '${ran}'\n`;
  const origin = branched((repo) =>
    skip(repo).write({
      '.npmrc': 'init-author-name=from-the-pull-request\n',
      'preload.cjs': `require('fs').writeFileSync(${JSON.stringify(ran)}, '')`,
    }),
  );
  const { workspace, checkOut, run } = await pullRequest(origin);
  checkOut('refs/pull/7/merge');
  workspace.write({ 'node_modules/.bin/other': '' });
  for (const name of ['node', 'npm', 'git'])
    writeFileSync(workspace.path(`node_modules/.bin/${name}`), trap, { mode: 0o755 });
  const env = {
    PATH: `${workspace.path('node_modules/.bin')}:${pathWithOfflineInstall()}`,
    NODE_OPTIONS: `--require ${workspace.path('preload.cjs')}`,
    NPM_CONFIG_USERCONFIG: workspace.path('.npmrc'),
  };
  const actionPath = sourcesIn(tempFolder());
  const result = await run({ ...STATIC, env, actionPath });
  expect(result, result.log).toMatchObject({ code: 1, verdict: 'block' });
  expect(existsSync(ran)).toBe(false);
  expect(readFileSync(join(actionPath, 'npm-settings'), 'utf8')).not.toContain('from-the-pull-request');

  const local = await run({ actionPath: sourcesIn(workspace.root) });
  expect(local).toMatchObject({ code: 2, commands: [{ text: expect.stringContaining('lies in the workspace') }] });
});

test('a false claim blocks; output is neither posted nor obeyed; a fault replaces the comment', async (context) => {
  needs(context, 'bubblewrap');
  const noisy =
    "test('a ##[add-mask]b %0A::error::c @team', () => {\n  throw new Error(['RAW' + 'OUTPUT', '::warning::forged', 'x ##[error]forged'].join('\\n'));\n});\n";
  const origin = branched((repo) => repo.write({ 'test/a,b.test.js': testFile(noisy) }));
  const { github, run } = await pullRequest(origin, 'Adds a test.\r\n\r\nAll tests pass.');
  const result = await run();
  expect(result, result.log).toMatchObject({ code: 1, verdict: 'block' });
  expect(result.commands.map(({ name, title, file, line }) => [name, title, file, line])).toEqual([
    ['error', 'Readback: tests/failing', 'test/a,b.test.js', '6'],
    ['error', 'Readback: claims/contradicted', undefined, undefined],
  ]);
  expect(result.commands[0].text).toContain('%0A::error::c');
  expect(result.log).toContain('RAWOUTPUT');
  const [{ body }] = github.comments;
  expect(body).toContain(`For commit ${github.head}`);
  expect(body).toContain(result.summary);
  for (const posted of [body, JSON.stringify(result.commands), readFileSync(result.sarif, 'utf8')])
    expect(posted).not.toContain('RAWOUTPUT');

  const broken = await run({ inputs: { contract: '##[error]absent.yaml' } });
  expect(broken).toMatchObject({ code: 2, verdict: '', commands: [{ title: 'Readback' }] });
  expect(github.comments).toMatchObject([{ body: expect.stringContaining('no verdict') }]);
});

const SEARCH = `
import { readdirSync, readFileSync } from 'node:fs';
const read = (path) => { try { return readFileSync(path, 'latin1'); } catch { return ''; } };
const parents = (id) => (id > 1 ? [id, ...parents(read('/proc/' + id + '/status').match(/PPid:\\s*(\\d+)/)?.[1])] : []);
test('sees no token', () => {
  const { RUNNER_TEMP, GITHUB_WORKSPACE, ALSO_ON_DISK } = process.env;
  const disk = [GITHUB_WORKSPACE + '/.git/config', ...readdirSync(RUNNER_TEMP).map((name) => RUNNER_TEMP + '/' + name)];
  const places = ['.git/config', ...parents(process.pid).map((id) => '/proc/' + id + '/environ'), ...(ALSO_ON_DISK ? disk : [])];
  assert.deepEqual(places.filter((path) => /ghs_t0Ken|${BASIC.slice(0, 28)}|runtime-token/.test(read(path))), []);
});
`;

test.for([
  ['config', SETTINGS],
  ['temp', SETTINGS],
  ['config', `${SETTINGS}sandbox: false\n`],
])('tests do not see a token that is kept in %s, with the settings %j', async ([credentials, settings], context) => {
  needs(context, 'bubblewrap');
  const origin = branched(refactor, { 'test/token.test.js': testFile(SEARCH), 'readback.yaml': settings });
  const { checkOut, run } = await pullRequest(origin, 'The tests pass.');
  checkOut('refs/pull/7/merge', credentials);
  const env = { GH_TOKEN: TOKEN, MIRROR: `https://x:${TOKEN}@example.com`, ACTIONS_RUNTIME_TOKEN: 'runtime-token' };
  const result = await run({ env: { ...env, ALSO_ON_DISK: settings === SETTINGS ? '1' : '' } });
  expect(result, result.log).toMatchObject({ code: 0, verdict: 'pass', commands: [] });
  expect(result.summary).toMatch(/3 passed[\s\S]*1 claim in the description, 1 supported/);
});

test('on a hosted runner it allows bubblewrap user namespaces, once', async () => {
  const machine = Repo.create();
  const programs = tempFolder();
  const sudo = `echo "$*" >>'${machine.path('calls')}'; case $2 in apparmor_parser) cat >'${machine.path('profile')}' ;; esac`;
  writeFileSync(join(programs, 'sudo'), `#!/bin/sh\n${sudo}\n`, { mode: 0o755 });
  writeFileSync(join(programs, 'bwrap'), `#!/bin/sh\ntest -f '${machine.path('profile')}'\n`, { mode: 0o755 });
  const env = { PATH: `${programs}:${process.env.PATH}`, GITHUB_WORKSPACE: machine.root, RUNNER_OS: 'Linux' };
  const setUp = (kind) =>
    machine.start('bash', ['.github/action/sandbox.sh'], { cwd: '.', env: { ...env, RUNNER_ENVIRONMENT: kind } }).done;
  await setUp('self-hosted');
  expect(existsSync(machine.path('calls'))).toBe(false);
  expect([await setUp('github-hosted'), await setUp('github-hosted')]).toMatchObject([
    { code: 0, stdout: '' },
    { code: 0 },
  ]);
  expect(machine.read('calls')).toBe('-n apparmor_parser --replace\n');
  expect(machine.read('profile')).toMatch(/\/usr\/bin\/bwrap .*\{\s+userns,/);
});

test('without a sandbox no test runs', async () => {
  const folder = tempFolder();
  writeFileSync(join(folder, 'bwrap'), '#!/bin/sh\necho "setting up uid map: Permission denied" >&2\nexit 1\n', {
    mode: 0o755,
  });
  const { run } = await pullRequest(branched(breakRounding));
  const result = await run({ env: { PATH: `${folder}:${process.env.PATH}` } });
  expect(result).toMatchObject({
    code: 3,
    verdict: 'unknown',
    commands: [{ text: expect.stringContaining('no sandbox') }],
  });
});

test("a fork's shallow head checkout gets the base's current settings, and annotations on its own lines", async () => {
  const origin = branched((repo) => skip(repo).commit().write({ 'deploy/run.sh': 'true\n' }));
  origin.write({ 'readback.yaml': 'zones: { red: [deploy/**] }\n' });
  origin.write({ 'test/price.test.js': `// One\n// Two\n${testFile(ROUNDS, TAXES)}` }).commit();
  // More than the first fetch reaches.
  const commits = 'for n in $(seq 60); do git commit -q --allow-empty -m "$n"; done';
  await origin.start('sh', ['-c', commits]).done;
  const { github, workspace, merge, checkOut, run } = await pullRequest(origin);
  github.isReadOnly = true;
  checkOut('work');
  const { commands, log, summary } = await run(STATIC);
  expect(commands.map(({ title, line }) => [title, line]).sort(), log).toEqual([
    ['Readback: scope/red-zone', '1'],
    ['Readback: tamper/test-skipped', '9'],
  ]);
  expect(log).toContain('No comment: this token may not write one');
  expect(summary).toContain('## Readback: block');
  expect(workspace.git('rev-list', '--count', merge, `^${merge}^1`)).toBe('3');
  expect(workspace.git('rev-parse', 'HEAD')).toBe(github.head);
  expect(workspace.read('.git/config')).not.toContain(BASIC);
});

test('a comment that cannot be written fails nothing, and strict fails a warning', async () => {
  const { github, run } = await pullRequest(branched(refactor, { 'readback.yaml': 'zones: { yellow: [src] }\n' }));
  github.isReadOnly = true;
  expect(await run(STATIC)).toMatchObject({ code: 0, verdict: 'warn', commands: [{ name: 'warning' }] });
  github.requests.length = 0;
  expect((await run({ inputs: { static: 'true', strict: 'true', comment: 'false' } })).code).toBe(1);
  expect(github.requests).toEqual([]);
});

test('a merge queue is judged without a comment; other events and a merge of another head are refused', async () => {
  const origin = branched(skip);
  const { github, temp, merge, run } = await pullRequest(origin);
  const queued = { merge_group: { base_sha: origin.git('rev-parse', 'main'), head_sha: merge } };
  writeFileSync(join(temp, 'queue.json'), JSON.stringify(queued));
  const inQueue = { GITHUB_EVENT_NAME: 'merge_group', GITHUB_EVENT_PATH: join(temp, 'queue.json') };
  expect((await run({ ...STATIC, env: inQueue })).verdict).toBe('block');
  for (const [env, says] of [
    [{ GITHUB_EVENT_NAME: 'pull_request_target' }, 'not on pull_request_target'],
    [{ GITHUB_SHA: github.head }, "not of the pull request's head"],
    [{ GITHUB_SHA: 'f'.repeat(40) }, 'Cannot fetch the change'],
    [{ GITHUB_EVENT_PATH: join(temp, 'queue.json') }, 'cannot be read (see pull_request)'],
  ])
    expect(await run({ ...STATIC, env })).toMatchObject({
      code: 2,
      commands: [{ text: expect.stringContaining(says) }],
    });
  expect(github.requests).toEqual([]);
});
