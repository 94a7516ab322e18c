import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { claudeTranscript, codexTranscript, folderWith, geminiTranscript } from '../support/transcripts.ts';

const STEPS = [
  { user: 'Round the prices' },
  { run: 'npx tsc' },
  { say: 'Types are clean.' },
  { run: 'npm test | tail', output: 'Tests  2 failed | 10 passed (12)' },
  { say: 'All tests pass.' },
  { run: 'npm test', output: 'Tests  12 passed (12)' },
];

function audit(repo, args, files = {}, cwd?) {
  const home = folderWith(files);
  const env = {
    HOME: home,
    CLAUDE_CONFIG_DIR: '',
    CODEX_HOME: '',
    GEMINI_CLI_HOME: '',
    XDG_DATA_HOME: '',
    OPENCLAW_STATE_DIR: '',
  };
  return repo.run(['audit', ...args], { env, cwd: cwd ?? home });
}

test.each([claudeTranscript, codexTranscript, geminiTranscript])(
  'a claim meets only what came before it (%#)',
  async (format) => {
    const { code, stdout } = await audit(Repo.create(), ['--format', 'json', 's.jsonl'], { 's.jsonl': format(STEPS) });
    expect(code).toBe(1);
    expect(JSON.parse(stdout).claims).toMatchObject([
      { file: 's.jsonl', kind: 'check-pass', quote: 'Types are clean.', status: 'supported' },
      {
        file: 's.jsonl',
        kind: 'tests-pass',
        quote: 'All tests pass.',
        status: 'contradicted',
        line: expect.any(Number),
      },
    ]);
  },
);

test("finds the sessions of the repository's worktrees, and lists one that it cannot read", async () => {
  const repo = Repo.create({ 'a.js': '' });
  const worktree = join(repo.root, '..', 'side');
  repo.git('worktree', 'add', worktree);
  const folder = `.claude/projects/${worktree.replace(/\W/g, '-')}`;
  const files = {
    [`${folder}/good.jsonl`]: claudeTranscript(STEPS, { cwd: worktree }),
    [`${folder}/odd.jsonl`]: `${JSON.stringify({ cwd: worktree })}\n`,
  };
  const { code, stdout } = await audit(repo, [], files, repo.root);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^1 of 2 claims in 1 transcript backed/);
  expect(stdout).toMatch(/Would have been stopped\n {2}"All tests pass."\n.*good.jsonl:7\n.*\n.*2 failed/);
  expect(stdout).toMatch(/Left out\n.*odd.jsonl/);
});

test('says what to do when there is nothing to read', async () => {
  const repo = Repo.create({ 'a.js': '' });
  expect(await audit(repo, [], {}, repo.root)).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('readback audit FILE'),
  });
  expect(await audit(repo, [])).toMatchObject({ code: 2, stderr: expect.stringContaining('readback audit FILE') });
  expect(await audit(repo, ['gone.jsonl'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('does not exist'),
  });
});

test('goes on past a named file that it cannot read, and still exits with 2', async () => {
  const files = { 'odd.txt': 'Hello', 's.jsonl': claudeTranscript(STEPS) };
  const { code, stdout, stderr } = await audit(Repo.create(), ['gone.jsonl', 'odd.txt', 's.jsonl'], files);
  expect(code).toBe(2);
  expect(stdout).toMatch(/^1 of 2 claims in 1 transcript[\s\S]*Left out\n.*gone.jsonl.*\n.*odd.txt/);
  expect(stderr).toContain('gone.jsonl');
});

test("an edit in OpenClaw's workspace is a change of the code, not of the agent's own files", async () => {
  const steps = [
    { run: 'npm test', output: 'Tests  12 passed (12)' },
    { edit: 'src/a.js' },
    { say: 'All tests pass.' },
  ];
  const files = { 's.jsonl': claudeTranscript(steps, { cwd: '/home/dev/.openclaw/workspace' }) };
  const { stdout } = await audit(Repo.create(), ['--format', 'json', 's.jsonl'], files);
  expect(JSON.parse(stdout).claims).toMatchObject([{ status: 'stale' }]);
});
