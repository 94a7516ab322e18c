// @module-tag slow
import { chmodSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Agent } from '../gate/agent.ts';
import { CLI, Repo, tempFolder } from '../support/repo.ts';
import { breakRounding, refactor, shop } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';

const tool = (path) => resolve('test/runners/tools/node_modules', path);

function pushing(files = {}) {
  const [repo, remote, programs] = [shop(files), Repo.create(undefined, ['--bare']), tempFolder()];
  repo.git('remote', 'add', 'origin', remote.root);
  repo.git('push', '-u', 'origin', 'main');
  symlinkSync(CLI, `${programs}/readback`);
  symlinkSync(tool(`lefthook-linux-${process.arch}/bin/lefthook`), `${programs}/lefthook`);
  const env = { PATH: `${programs}:${process.env.PATH}`, PRE_COMMIT_HOME: programs };
  const sh = (script) => repo.start('sh', ['-c', script], { env }).done;
  const init = (...flags) => repo.run(['init', '--yes', ...flags]);
  return { repo, remote, sh, init };
}

test('only a block stops a push: not a dirty tree, a tag, a deletion or a Readback that is gone', async () => {
  const { repo, remote, sh, init } = pushing();
  expect((await init('--git')).stdout).toContain('The pre-push hook is written');
  expect(existsSync(repo.path('.claude'))).toBe(false);
  breakRounding(refactor(repo).commit());
  expect(await sh('git push -q origin main')).toMatchObject({ code: 0, stderr: '' });
  repo.git('checkout', '-b', 'work');
  repo.commit().git('checkout', 'main');
  expect(await sh('git push origin work')).toMatchObject({ code: 1, stderr: expect.stringContaining('tests/failing') });
  remote.git('branch', 'old', 'main');
  expect((await sh('git tag v1 work && git push origin v1 :old')).code).toBe(0);
  repo.edit('.git/hooks/pre-push', 'cli.cjs', 'gone.cjs');
  expect((await sh('git push origin work')).code).toBe(0);
});

test('a push of many branches says how many went unchecked, and counts none that adds nothing', async () => {
  const { repo, sh, init } = pushing({ 'readback.yaml': 'tests: false\n' });
  await init('--git');
  for (let at = 0; at < 12; at++) {
    repo.git('branch', `empty-${at}`, 'main');
    repo.git('checkout', '-b', `work-${at}`, 'main');
    repo.write({ [`notes/${at}.md`]: 'A note.\n' }).commit();
  }
  expect((await sh('git push -q --all origin')).stderr).toContain('left 2 more unchecked');
});

test('a credential stops a push until no commit of it holds one', async () => {
  const { repo, sh, init } = pushing({ 'readback.yaml': 'tests: false\n' });
  await init('--git');
  const token = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
  repo.write({ 'src/key.js': `export const key = '${token}';\n` }).commit();
  repo.git('revert', '--no-edit', 'HEAD');
  const { code, stderr } = await sh('git push origin main');
  expect([code, stderr.includes('An earlier commit of this push'), stderr.includes(token)]).toEqual([1, true, false]);
  repo.git('reset', 'origin/main');
  repo.write({ '.env': 'DB_PASSWORD=plum7orchard9\n' }).commit();
  repo.git('revert', '--no-edit', 'HEAD');
  expect(await sh('git push origin main')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('.env was added'),
  });
  repo.git('reset', 'origin/main');
  repo.write({ 'src/key.js': 'export const key = process.env.KEY;\n' }).commit();
  refactor(repo).commit();
  expect((await sh('git push origin main')).code).toBe(0);
});

test('a push is not blamed for merged branches, nor for a package that only another branch has', async () => {
  const { repo, sh, init } = pushing();
  const importing = () => repo.write({ 'src/price.js': `import 'left-pad';\n${repo.read('src/price.js')}` });
  const manifest = JSON.stringify({ ...JSON.parse(repo.read('package.json')), dependencies: { 'left-pad': '1' } });
  for (const [name, edit] of [
    ['careless', importing],
    ['broken', () => breakRounding(repo)],
    ['third', () => repo.write({ 'src/third.js': '' })],
    ['mine', () => repo.write({ 'src/mine.js': '' })],
    ['needy', () => importing().write({ 'package.json': manifest })],
  ]) {
    repo.git('checkout', '-b', name, 'main');
    edit().commit();
  }
  repo.git('push', 'origin', 'broken', 'third');
  await init('--git');
  expect((await sh('git push origin needy')).code).toBe(1);
  expect((await sh('git checkout mine && git merge --no-edit broken third && git push origin mine')).code).toBe(0);
  expect((await sh('git push origin careless')).code).toBe(1);
  expect(await sh('git push origin needy')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('need left-pad'),
  });
});

test("a merge of the default branch excuses none of the branch's own work", async () => {
  const { repo, sh, init } = pushing();
  repo.git('checkout', '-b', 'work');
  refactor(repo).commit().git('checkout', 'main');
  repo.write({ 'src/more.js': '' }).commit().git('push', 'origin', 'main', 'work');
  await init('--git');
  repo.git('checkout', 'work');
  breakRounding(repo).commit();
  expect((await sh('git merge --no-edit origin/main && git push origin work')).stderr).toContain('stopped this push');
});

test('in a new clone it goes to husky before husky is installed, and says what is left to do', async () => {
  const { repo, sh, init } = pushing({ '.husky/pre-commit': 'true\n' });
  expect((await init('--git', '--dry-run')).stdout).toContain('.git/hooks/pre-push');
  repo.write({
    'package.json': JSON.stringify({ ...JSON.parse(repo.read('package.json')), devDependencies: { husky: '9' } }),
  });
  expect((await init('--git')).stdout).toMatch(/npx husky.*not on the PATH/);
  await sh(`node ${tool('husky/bin.js')}`);
  breakRounding(repo).commit();
  expect((await sh('git push')).code).toBe(1);
});

test('a plugin in the home folder stays until all who asked for it have left', async () => {
  const [one, two] = [pushing(), pushing()];
  const env = { HOME: tempFolder(), READBACK_HOME: tempFolder() };
  const isThereAfter = async ({ repo }, ...flags) => {
    await repo.run(['init', '--yes', ...flags], { env });
    return existsSync(`${env.HOME}/.openclaw/extensions/readback`);
  };
  expect(await isThereAfter(one, '--agent', 'openclaw')).toBe(true);
  expect([await isThereAfter(two, '--remove'), await isThereAfter(one, '--remove')]).toEqual([true, false]);
  expect(await isThereAfter(one, '--agent', 'openclaw', '--user')).toBe(true);
  expect([await isThereAfter(one, '--remove'), await isThereAfter(two, '--remove', '--user')]).toEqual([true, false]);
});

test('tests that run out of time let the push go, and say so', async () => {
  const { repo, sh, init } = pushing({ 'readback.yaml': 'tests: sleep 60\ngate: { budget: 1s }\n' });
  await init('--git');
  refactor(repo).commit();
  expect(await sh('git push origin main')).toMatchObject({ code: 0, stderr: expect.stringContaining('timed out') });
});

test('tests that the gate has run on that tree are not run again', async () => {
  const { repo, init } = pushing();
  await init('--git');
  const agent = await new Agent(repo).endToEnd().prompt('Tidy the price.');
  await agent.edit('src/price.js', 'amount * 1.2', '1.2 * amount');
  await agent.stop();
  await repo.commit().start('git', ['push', 'origin', 'main']).done;
  const [{ body }] = JSON.parse((await repo.run(['log', '--format', 'json'])).stdout).entries;
  expect([body.baseReason, body.checks.find(({ id }) => id === 'tests').summary]).toEqual([
    'the last commit that the remote has',
    expect.stringMatching(/cached|0 of 2 tests ran/),
  ]);
  await (await agent.prompt('Round down.')).edit('src/price.js', 'Math.round', 'Math.ceil');
  expect((await agent.stop()).decision).toBe('block');
  expect((await repo.commit().start('git', ['push', 'origin', 'main']).done).code).toBe(1);
});

const OWN = 'cat >> "$(git rev-parse --git-dir)/seen"';

test.for([
  ['a shell hook', { '.git/hooks/pre-push': `#!/bin/sh\nexec ${OWN}\n` }, 'true'],
  [
    'a hook in another language',
    { '.git/hooks/pre-push': `#!/usr/bin/env python3\nimport os\nos.system('${OWN}')\n` },
    'true',
  ],
  [
    'a hook that is a JavaScript module',
    {
      '.git/hooks/pre-push': `#!/usr/bin/env node\nimport { execSync } from 'node:child_process';\nexecSync('${OWN}', { stdio: 'inherit' });\n`,
    },
    'true',
  ],
  ['husky', { '.husky/pre-push': `${OWN}\n` }, `node ${tool('husky/bin.js')}`],
  [
    'lefthook',
    { 'lefthook.yml': JSON.stringify({ 'pre-push': { commands: { own: { run: OWN, use_stdin: true } } } }) },
    'lefthook install',
  ],
])('it works beside %s, and leaves no trace', async ([, files, install]) => {
  const { repo, sh, init } = pushing();
  const [[path, text]] = Object.entries(files);
  chmodSync(repo.write(files).path(path), 0o755);
  expect(
    (await sh(`${install} && git add -A && git commit -qm Hooks --allow-empty && git push --no-verify`)).code,
  ).toBe(0);
  const before = [text, repo.read('.git/info/exclude'), ''];
  await init('--git');
  expect((await init('--git')).stdout).toContain('already judged');
  repo.git('commit', '--allow-empty', '-m', 'Empty');
  refactor(repo).git('commit', 'src', '-m', 'Tidy');
  expect((await sh('git push')).code).toBe(0);
  expect(repo.read('.git/seen')).toMatch(/^refs\/heads\/main \w+ refs\/heads\/main \w+\n$/);
  breakRounding(repo).git('commit', 'src', '-m', 'Break');
  expect((await sh('git push')).code).toBe(1);
  const aside = 'git checkout -q -b level origin/main; git push origin main; code=$?; git checkout -q main; exit $code';
  expect((await sh(aside)).code).toBe(1);
  await init('--remove');
  expect([
    repo.read(path),
    repo.read('.git/info/exclude'),
    repo.git('status', '--porcelain', '--ignored', '--', ':!.husky/_'),
  ]).toEqual(before);
  expect((await sh('git push')).code).toBe(0);
});

test('pre-commit runs the hook that this repository offers', async (context) => {
  needs(context, 'pre-commit');
  const offer = Repo.create({ '.pre-commit-hooks.yaml': readFileSync('.pre-commit-hooks.yaml', 'utf8') });
  const repos = [{ repo: offer.root, rev: offer.git('rev-parse', 'HEAD'), hooks: [{ id: 'readback' }] }];
  const { repo, sh } = pushing({ '.pre-commit-config.yaml': JSON.stringify({ repos }) });
  refactor(repo).commit();
  expect((await sh('pre-commit install -t pre-push && git push')).code).toBe(0);
  breakRounding(repo).commit();
  expect(await sh('git push')).toMatchObject({ code: 1, stdout: expect.stringContaining('tests/failing') });
});

test('`init --remove` takes out hooks, skills, its settings and empty folders, and says what remains', async () => {
  const { repo, init } = pushing();
  const worker = { seats: { hand: { command: ['sh', '-c', 'echo > src/new.js'] } } };
  const exclusions = repo.read('.git/info/exclude');
  await init('--git', '--agent', 'claude-code', 'codex', 'gemini', '--run-tests');
  expect([repo.git('status', '--porcelain'), existsSync(repo.path('.codex/skills/readback-grill/SKILL.md'))]).toEqual([
    '?? readback.yaml',
    true,
  ]);
  await init('--remove');
  expect([repo.git('status', '--porcelain', '--ignored'), repo.read('.git/info/exclude')]).toEqual(['', exclusions]);
  expect(['.claude', '.codex', '.gemini', '.git/hooks/pre-push'].filter((path) => existsSync(repo.path(path)))).toEqual(
    [],
  );

  writeFileSync(repo.path('readback.yaml'), JSON.stringify(worker));
  await repo.commit().run(['run', '--task', 'Add a file.', '--worker', 'hand']);
  expect((await init('--remove')).stdout).toMatch(
    new RegExp(`state stays in ${repo.home}[^]*is not merged. It is at refs/readback/runs/`),
  );
});
