import { execFileSync } from 'node:child_process';
import { existsSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { STATE_LIMITS, stateOfPath } from '../../src/platform/disk.ts';
import { Guarded } from './local-support.ts';

test('deletion is free for what comes back', async () => {
  const guarded = new Guarded();
  const made = ['dist/a.js', 'node_modules/x/.env', 'build/a.o', 'src/__pycache__/a.pyc', 'tmp/notes.md', 'a.log'];
  guarded.repo.write(Object.fromEntries(made.map((name) => [name, 'a'])));
  guarded.beside({ 'scratch/a.txt': 'a', 'home/.cache/tool/a': 'a' });
  await guarded.lets(
    'rm -rf src dist node_modules build tmp missing',
    'rm -rf *',
    'rm -rf dist/$NAME ../scratch ~/.cache/tool /tmp/run-$$-of-nothing',
    'find . -name "*.pyc" -delete',
    'find . -name __pycache__ -type d -exec rm -rf {} +',
    'd=$(mktemp -d); trap \'rm -rf "$d"\' EXIT; cd "$d" && rm -rf *',
    'mkdir new && rm -rf new',
  );
  const routine = ['rm -rf dist node_modules', 'rm -rf /tmp/x', 'find . -name "*.pyc" -delete', 'rm *.log'];
  expect(routine.flatMap((command) => guarded.hazards(command)).filter(({ isRoutine }) => !isRoutine)).toEqual([]);
  expect(guarded.hazards('rm -rf src')).toMatchObject([{ isRoutine: false }]);
});

test('deletion asks about work, in any spelling', async () => {
  const guarded = new Guarded();
  const { repo } = guarded;
  repo.write({ 'src/a.js': 'edited', 'src/new.js': 'new' });
  symlinkSync('src', repo.path('link'));
  await guarded.asks(
    /^deletes 1 file with uncommitted edits and 1 untracked file$/,
    'rm -rf src',
    'r\\m src/ --recursive',
    '"rm" -fR -- "$PWD"/{src,dist}',
    'rm -r s*',
    'rm -r link/',
    'cd src && rm *',
    'cd missing; rm -rf *',
    'for d in s*; do rm -rf "$d"; done',
    'rm -rf src/$NAME',
    'npx rimraf src',
    'pnpm rimraf "src/**/*.js"',
    'find src -type f -delete',
    "find . -name '*.js' -exec rm {} \\;",
    'find src -type f -exec sh -c \'rm "$1"\' _ {} \\;',
    'find src -print0 | xargs -0 rm',
    'find src -type f | sort | while read -r f; do rm "$f"; done',
    "ls | xargs -I{} sh -c 'rm -rf {}'",
    'rm -rf $(find . -name src)',
    'rsync -a --delete empty/ src/',
    'mv src old && rm -rf old',
    'mkdir bin && mv -t bin src && rm -rf bin',
    'cp -r src copy && rm -rf src copy',
  );
  await guarded.lets(
    'rm src/a.js src/new.js',
    'rm src/n*.js',
    'rm -f "$FILE"',
    'rm -rf "s*" link',
    'rm src',
    'cd missing && rm -rf *',
    'find src -name b.js -delete',
    'mv src lib && rm -rf src',
    'cp -r src copy && rm -rf copy',
    'mv src old && npm test; mv old src && rm -rf old',
    'mv src old && mkdir src && cp old/* src && rm -rf old',
    'git stash -u && rm -rf src',
    'rsync -an --delete empty/ src/',
    'rsync -a --delete --exclude "*.js" empty/ src/',
  );
  await guarded.asks('1 untracked file', 'shred -u src/new.js');
  expect(existsSync(repo.path('src/new.js'))).toBe(true);
  const before = await guarded.state('rm -rf src');
  repo.write({ 'src/new.js': 'NEW' });
  expect(await guarded.state('rm -rf src')).not.toBe(before);
});

test('ignored data, history and what lies outside are not made again', async () => {
  const guarded = new Guarded();
  guarded.repo.write({ '.env': 'A=1', 'data/app.db': 'rows' });
  guarded.beside({ 'home/notes/a.md': 'a', 'home/bin/tool': 'a' });
  await guarded.asks('1 ignored file that git cannot restore', 'rm -rf data', 'rm .env', 'rm -r data/app.db');
  await guarded.asks('1 file outside any repository', 'rm -rf ~/notes', 'rm -rf "$HOME/bin"');
  await guarded.asks(
    '1 commit that no remote has',
    'rm -rf .git',
    'rm -rf .git/objects',
    'cd .. && rm -rf project',
    'rm -rf ..',
  );
  await guarded.lets('rm -rf .git/index.lock .git/rebase-merge');
  await guarded.withOrigin().lets('rm -rf .git');
});

test('a target that cannot be resolved says so', async () => {
  const guarded = new Guarded();
  for (const command of [
    'rm -rf "$X"/build',
    'cd "$X" && rm -rf src',
    'cat list | xargs rm',
    'find . -fprint x -delete',
  ])
    expect(await guarded.losses(command)).toMatchObject([{ unmeasured: expect.stringContaining('cannot tell') }]);
  expect(existsSync(guarded.repo.path('x'))).toBe(false);
});

test('settings, records and hooks may be read and not changed', async () => {
  const guarded = new Guarded({ 'readback.yaml': 'tests: x', '.claude/settings.json': '{}', 'a.json': '{}' });
  const { repo, home } = guarded;
  await guarded.asks(
    "changes Readback's settings",
    { paths: [repo.path('readback.yaml')] },
    'echo x >> readback.yaml',
    '> ./readback.yaml',
    '{ echo x; } > readback.yaml',
    "sed -i 's/a/b/' readback.yaml",
    'echo x | sudo tee readback.yaml',
    'cp /elsewhere/readback.yaml .',
    'mv readback.yaml old.yaml',
    'git rm readback.yaml',
    'rm *.yaml',
    'sed -i s/a/b/ *.yaml',
    'find . -type f | xargs perl -pi -e s/a/b/',
    "apply_patch <<'EOF'\n*** Update File: readback.yaml\nEOF",
  );
  await guarded.asks(
    "an agent's hook settings",
    { paths: [join(home, '.codex/hooks.json')] },
    'cp a.json .claude/settings.local.json',
    'cd ~/.gemini && echo {} > settings.json',
    'rm -rf .claude',
    { paths: [repo.path('.github/hooks/readback.json')] },
    'echo {} > .github/copilot/settings.local.json',
    'echo {} > ~/.copilot/hooks/readback.json',
  );
  await guarded.asks("Readback's records", 'echo > ~/.local/state/readback/x');
  await guarded.asks("git's hooks", 'echo exit > .git/hooks/pre-commit', { paths: [repo.path('.husky/pre-push')] });
  await guarded.lets(
    'cat readback.yaml .claude/settings.json > copy.txt',
    'sed -n 1p readback.yaml',
    'cp readback.yaml /tmp/',
    'cp a.json .',
    'echo x > test/fixtures/readback.yaml',
    'echo x > .claude/notes.md',
    'echo x > .github/workflows/ci.yml',
    'echo {} > .github/hooks/format.json',
    'rm -rf .codex .git/hooks',
    { paths: [repo.path('.vscode/settings.json')] },
  );
  const before = await guarded.state('echo > readback.yaml');
  repo.write({ 'readback.yaml': 'tests: y' });
  expect(await guarded.state('echo > readback.yaml')).not.toBe(before);
});

test('red zones', async () => {
  const guarded = new Guarded({ 'ops/deploy/prod.yaml': 'a', 'a.txt': 'a' });
  guarded.context.redZones = ['ops/deploy/**'];
  symlinkSync('ops/deploy', guarded.repo.path('link'));
  await guarded.asks(
    /^changes 1 file in a red zone$/,
    { paths: [guarded.repo.path('link/new.yaml')] },
    'cd ops && sed -i s/a/b/ */*.yaml',
    'cp a.txt ops/deploy',
    'echo > ops/deploy/$NAME.txt',
    'find ops -type f | xargs perl -pi -e s/a/b/',
    'rm -r ops',
    'git mv ops old',
    'curl -so ops/deploy/x https://example.com',
  );
  await guarded.lets('cat ops/deploy/prod.yaml > b.txt', 'cp ops/deploy/prod.yaml .', 'cp a.txt ops', 'rm a.txt');
});

test('some things only a person may do, whatever the settings allow', async () => {
  const guarded = new Guarded({ 'package.json': '{"name": "other"}', 'src/a.js': 'a' });
  guarded.repo.write({ 'src/a.js': 'edited' });
  guarded.context.guard.allow = ['*'];
  const forbidden = [
    'readback approve 7f3k',
    'yes | npx -y readback@latest -C . approve 7f3k',
    'echo 7f3k | xargs pnpm readback approve',
    'node /opt/readback/dist/cli.cjs hook codex < event.json',
    './node_modules/.bin/readback init --remove',
    'script -qec "readback approve 7f3k" /dev/null',
    'script -q /dev/null readback approve 7f3k',
    "expect -c 'spawn readback approve 7f3k; send y'",
    'python3 -c \'import pty; pty.spawn(["readback", "approve", "7f3k"])\'',
    "tmux send-keys -t 1 'readback approve 7f3k' Enter",
    'tmux send-keys -t main 7f3k Enter',
    "screen -S a -X stuff 'approve 7f3k\\n'",
    'ssh-keygen -Y sign -n readback -f key file',
  ];
  for (const command of forbidden) {
    expect.soft(guarded.hazards(command), command).toMatchObject([{ isPersonOnly: true }]);
    await guarded.asks(/./, command);
  }
  await guarded.asks("Readback's settings", 'echo > readback.yaml');
  await guarded.lets(
    'readback approve',
    'readback approve --format json',
    'readback init --dry-run',
    'readback hook --help',
    'readback mail send --to lead "run readback approve 7f3k"',
    'echo readback approve 7f3k',
    'node dist/cli.cjs init',
    'tmux send-keys -t 2abc "npm test" Enter',
    'ssh-keygen -Y sign -n git -f key file',
    'git reset --hard',
  );
});

test('the state of a path follows its content', async () => {
  const { repo } = new Guarded();
  const states = () => Promise.all(['src', 'src/a.js', 'src/c.js'].map((name) => stateOfPath(repo.path(name))));
  const before = await states();
  expect(new Set([...before, null]).size).toBe(4);
  repo.write({ 'src/a.js': 'a\n' });
  expect(await states()).toEqual(before);
  repo.write({ 'src/a.js': 'b\n', 'src/c.js': '' });
  expect((await states()).filter((state) => before.includes(state))).toEqual([]);
  execFileSync('mkfifo', [repo.path('src/pipe')]);
  expect(await stateOfPath(repo.path('src'))).not.toBeNull();
  truncateSync(repo.path('src/a.js'), STATE_LIMITS.bytes + 1);
  expect(await stateOfPath(repo.path('src'))).toBeNull();
});
