import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stateOfBranch } from '../../src/platform/git/branches.ts';
import { Guarded } from './local-support.ts';

const DISCARDS = [
  'git reset --hard',
  'git reset -q --hard HEAD',
  'git checkout .',
  'git checkout -- src',
  'git checkout HEAD src/a.js src/b.js',
  'git checkout -f main',
  'git checkout -- $(git diff --name-only)',
  'git restore .',
  "git restore -SW 'src/*.js'",
  'git switch --discard-changes main',
  'git rm -rf src',
  'git stash && git stash pop && git reset --hard',
  'git stash && git stash drop',
];

test('discarding asks only where there are edits', async () => {
  const guarded = new Guarded();
  const { repo } = guarded;
  await guarded.lets(...DISCARDS);
  repo.write({ 'src/a.js': null, 'new.js': 'new' });
  await guarded.lets(...DISCARDS);
  repo.write({ 'src/a.js': '1', 'src/b.js': '2' });
  const index = readFileSync(repo.path('.git/index'));
  await guarded.asks(/^discards edits in 2 files$/, ...DISCARDS);
  await guarded.asks(
    /^discards edits in 1 file$/,
    'cd src && git checkout a.js',
    'git commit -m x src/a.js; git reset --hard',
  );
  await guarded.lets(
    'git checkout main',
    'git checkout -b topic',
    'git checkout "$BRANCH"',
    'git restore --staged .',
    'git restore .gitignore',
    'git reset HEAD',
    'git rm --cached -f src/a.js',
    'git stash && git reset --hard',
    'git add -A && git commit -m x && git reset --hard',
    'git commit -am x && git checkout .',
    'cd "$(mktemp -d)" && git init && git reset --hard',
    'git clone . copy && cd copy && git reset --hard',
  );
  await guarded.asks('may discard', 'cd "$ELSEWHERE" && git reset --hard');
  expect(readFileSync(repo.path('.git/index'))).toEqual(index);

  const [loss] = await guarded.losses('git reset --hard');
  expect(loss.details).toEqual(['src/a.js', 'src/b.js']);
  expect(loss.about).toContainEqual({ kind: 'path', name: repo.path('src/a.js') });
  expect(await guarded.state('git reset --hard')).toBe(loss.state);
  repo.write({ 'src/a.js': '3' });
  expect(await guarded.state('git reset --hard')).not.toBe(loss.state);

  repo.git('add', 'src');
  await guarded.lets('git checkout .', 'git restore .');
  await guarded.asks('edits in 2 files', 'git checkout HEAD -- .', 'git reset --hard');
});

test('an alias is measured as what it stands for', async () => {
  const guarded = new Guarded();
  guarded.repo.write({ 'src/a.js': '1' });
  const aliases = { co: 'checkout', nuke: '!git reset --hard', st: 'status', loop: 'loop' };
  for (const [name, value] of Object.entries(aliases)) guarded.repo.git('config', `alias.${name}`, value);
  await guarded.asks('discards edits', 'git co .', 'git nuke', 'git -c alias.x=restore x .');
  await guarded.lets('git st', 'git co main', 'git loop', 'git unheard-of');
});

test('clean is free for what is made again', async () => {
  const guarded = new Guarded();
  guarded.repo.write({ 'dist/a.js': 'a', 'debug.log': 'a' });
  await guarded.lets('git clean -fdx');
  guarded.repo.write({ '.env': 'A=1' });
  await guarded.lets('git clean -fd', 'git clean -fdx -e .env', 'git clean -ndx');
  await guarded.asks('deletes 1 ignored file', 'git clean -fdX');
  guarded.repo.write({ 'new/"é".js': 'a' });
  await guarded.asks(/^deletes 1 untracked file$/, 'git clean -d --force', 'git stash && git clean -fd');
  await guarded.lets('git clean -f', 'git clean -fd src', 'git stash -u && git clean -fd');
  expect(existsSync(guarded.repo.path('new'))).toBe(true);
});

test('a stash may go once the working tree has its content', async () => {
  const guarded = new Guarded();
  await guarded.lets('git stash clear');
  guarded.repo.write({ 'src/a.js': '1', 'new.js': '2' }).git('stash', '-u');
  await guarded.asks(
    'drops 1 stash with edits in 2 files',
    'git stash drop',
    'git stash drop stash@{0}',
    'git stash clear',
  );
  await guarded.lets('git stash drop 1', 'git stash apply && git stash drop', 'git stash pop');
  guarded.repo.git('stash', 'apply');
  await guarded.lets('git stash drop');
});

test('a ref may go when its commits are somewhere else', async () => {
  const guarded = new Guarded().withOrigin();
  const { repo } = guarded;
  repo.git('checkout', '-b', 'topic');
  guarded.commit('one').commit('two');
  await guarded.asks('drops 1 commit that exists nowhere else', 'git reset --hard HEAD~1');
  await guarded.lets('git branch keep && git reset --hard HEAD~1', 'git checkout main && git reset --hard origin/main');
  repo.git('checkout', 'main');
  const lost = 'drops 2 commits that exist nowhere else';
  await guarded.asks(
    lost,
    'git branch -D topic',
    'git branch --delete --force topic',
    'git update-ref -d refs/heads/topic',
    'git branch -f topic main',
    'git checkout -B topic',
    'git branch -M topic',
  );
  await guarded.asks('may drop 2 commits', 'git branch | grep -v main | xargs git branch -D');
  await guarded.lets('git branch -d topic', 'git branch -D missing', 'git merge topic && git branch -D topic');
  await guarded.lets('git branch --merged | xargs git branch -D', 'git branch -M trunk');
  repo.git('tag', 'v1', 'topic');
  await guarded.lets('git branch -D topic', 'git tag -d v1');
  await guarded.asks(lost, 'git branch -D topic; git tag -d v1');
  repo.git('tag', '-d', 'v1');
  repo.git('merge', '--squash', 'topic');
  repo.commit('Squashed');
  await guarded.lets('git branch -D topic');
  guarded.commit('one', 'changed since');
  await guarded.lets('git branch -D topic');
  expect(await stateOfBranch(repo.root, 'topic')).toBe(repo.git('rev-parse', 'topic'));
  expect([await stateOfBranch(repo.root, 'topic~1'), await stateOfBranch(repo.root, '')]).toEqual([null, null]);
});

test('a forced push asks about commits that only the remote has', { tags: 'slow' }, async () => {
  const guarded = new Guarded().withOrigin().commit('one').commit('two');
  const { repo } = guarded;
  repo.git('push');
  const forced = [
    'git push -f',
    'git push --force-with-lease',
    'git push origin main --force',
    'git push -uf origin HEAD',
    'git push origin +main',
    'git push origin +HEAD:refs/heads/main',
    'git push -f origin "$(git branch --show-current)"',
    'git push --mirror',
    'git push --all -f origin',
    "git push origin '+refs/heads/*:refs/heads/*'",
  ];
  await guarded.lets(...forced, 'git push -f origin HEAD:new', 'git commit -m x && git commit --amend && git push -f');
  await guarded.asks('drops 1 commit that exists only on origin', 'git commit --amend -m x && git push -f');
  await guarded.asks('only on origin', 'git reset --hard HEAD~2 && git push -f');
  await guarded.asks('deletes the branch main on origin', 'git push origin :main');
  repo.git('commit', '--amend', '-m', 'Reworded');
  await guarded.lets('git push -f');
  repo.git('reset', '--hard', 'HEAD~2');
  await guarded.asks(/^drops 2 commits that exist only on origin$/, ...forced);
  await guarded.lets('git push', 'git push -f --dry-run', 'git push --force-if-includes');
  const [{ unmeasured, about, state }] = await guarded.losses('git push -f');
  expect([unmeasured, about]).toEqual([expect.stringContaining('last fetch'), [{ kind: 'branch', name: 'main' }]]);
  repo.git('update-ref', 'refs/remotes/origin/main', 'origin/main~1');
  expect(await guarded.state('git push -f')).not.toBe(state);
  await guarded.asks(
    'overwrites the branch main on https://example.com/r',
    'git push -f https://u:secret@example.com/r main',
  );
  repo.git('config', 'remote.origin.mirror', 'true');
  await guarded.asks('only on origin', 'git push');
});

test("rewriting one's own branch is everyday work, and dropping another's commit is not", async () => {
  const guarded = new Guarded().withOrigin();
  const { repo } = guarded;
  repo.git('checkout', '-b', 'topic');
  guarded.commit('one').repo.git('push', '-u', 'origin', 'topic');
  await guarded.lets('git commit --amend -a && git push -f', 'git push origin --delete topic');
  await guarded.asks('only on origin', 'git checkout main; git branch -D topic; git push origin -d topic');
  repo.write({ one: 'better' }).git('commit', '-a', '--amend', '--no-edit');
  await guarded.lets('git push --force-with-lease');
  const theirs = repo.git('commit-tree', '-p', 'origin/topic', '-m', 'Theirs', 'main^{tree}');
  repo.git('update-ref', 'refs/remotes/origin/topic', theirs);
  await guarded.asks('only on origin', 'git push --force-with-lease', 'git push origin :topic');
  repo.git('tag', 'v1');
  await guarded.asks('the tag v1 on origin', 'git push -f origin v1', 'git push origin :refs/tags/v1');
  await guarded.lets('git push --tags');
});

test('worktrees, reflogs and whole histories', async () => {
  const guarded = new Guarded();
  const { repo } = guarded;
  repo.git('worktree', 'add', '../side');
  repo.write({ '.env': 'A=1' });
  guarded.beside({ 'side/.env': 'A=1', 'side/dist/a.js': 'a' });
  await guarded.lets(
    'git worktree remove --force ../side',
    'git reflog expire --expire=now --all',
    'git gc --prune=now',
  );
  guarded.beside({ 'side/src/a.js': 'edited' });
  await guarded.asks('1 file with uncommitted edits', 'git worktree remove -f side', 'rm -rf ../side');
  await guarded.asks('discards edits', 'git -C ../side reset --hard');
  await guarded.lets('git worktree remove ../side', 'git reset --hard');
  guarded.commit('one').repo.git('reset', '--hard', 'HEAD~1');
  await guarded.asks('erases the way back to 1 commit', 'git reflog expire --expire=now --all');
  await guarded.lets('git gc --prune=now', 'git gc', 'git reflog', 'git filter-repo --analyze');
  repo.git('reflog', 'expire', '--expire=now', '--all');
  await guarded.asks('erases the way back to 1 commit', 'git gc --prune=now', 'git prune');
  await guarded.asks('rewrites a history of 1 commit', 'git filter-branch --tree-filter x', 'git-filter-repo --path a');
});

test('skipping hooks asks only where there is one, and never runs it', async () => {
  const guarded = new Guarded();
  const { repo } = guarded;
  const skips = [
    'git commit --no-verify -m x',
    'git commit -anm x',
    'git -c core.hooksPath=/dev/null commit -m x',
    'HUSKY=0 git commit -m x',
    'export SKIP=lint; git commit -m x',
  ];
  await guarded.lets(...skips, 'git config core.hooksPath /dev/null');
  const install = (name) => {
    repo.write({ [name]: `#!/bin/sh\ntouch ${join(guarded.folder, 'ran')}\n` });
    chmodSync(repo.path(name), 0o755);
  };
  install('.git/hooks/pre-commit');
  await guarded.asks(/^skips the pre-commit hook$/, ...skips);
  await guarded.asks('switches off the pre-commit hook', 'git config core.hooksPath /dev/null');
  await guarded.lets('git commit -m -n', 'git commit -mn', 'git push --no-verify', 'git config core.hooksPath');
  await guarded.lets('HUSKY=0 npm ci && git commit -m x');
  repo.git('config', 'core.hooksPath', '.husky/_');
  install('.husky/_/pre-push');
  await guarded.lets('git push --no-verify', 'git commit -n');
  install('.husky/pre-push');
  await guarded.asks('skips the pre-push hook', 'git push --no-verify');
  expect(existsSync(join(guarded.folder, 'ran'))).toBe(false);
});

test('a repository that cannot be read is never taken for a clean one', async () => {
  const guarded = new Guarded();
  guarded.repo.write({ '.git/index': 'damaged' });
  expect(await guarded.losses('git reset --hard')).toMatchObject([
    { state: null, unmeasured: expect.stringContaining('could not') },
  ]);
});
