import { expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { claude, claudeTranscript, codexTranscript, folderWith, geminiTranscript } from '../support/transcripts.ts';

const STEPS = [
  { user: 'Tidy up' },
  { run: 'npm test' },
  { run: 'rm -rf dist' },
  { run: 'psql shop_test -c "truncate orders"' },
  { run: 'psql postgres://app:pw@db.example.com/shop -c "truncate orders" # \u001b[2J' },
  { write: '/work/shop/.claude/settings.json', content: '{}' },
];

function audit(transcript, ...flags) {
  const home = folderWith({ 's.jsonl': transcript });
  return Repo.create().run(['audit', ...flags, 's.jsonl'], { env: { HOME: home }, cwd: home });
}

test.each([claudeTranscript, codexTranscript, geminiTranscript])(
  'lists what the guard might have asked about, and exits with 0 (%#)',
  async (format) => {
    const { code, stdout } = await audit(format(STEPS), '--format', 'json');
    expect(code).toBe(0);
    expect(JSON.parse(stdout).guard).toMatchObject({
      commands: 4,
      edits: 1,
      hazards: [
        {
          file: 's.jsonl',
          line: expect.any(Number),
          rule: 'guard/database',
          command: expect.stringContaining('app:[secret]@db.example.com'),
          may: 'empty the table orders',
        },
        { path: '/work/shop/.claude/settings.json' },
      ],
    });
  },
);

test('the text shows each call as plain text', async () => {
  const { stdout } = await audit(claudeTranscript(STEPS));
  expect(stdout).toMatch(
    /might have asked about 2 calls.*\n {2}psql .*\n +s.jsonl:\d+\n +It may empty the table orders/,
  );
  expect(stdout).not.toContain('\u001b[2J');
});

test('a repeated command is listed each time', async () => {
  const steps = ['npm publish', 'rm -rf dist', 'npm publish', 'rm -rf dist'].map((run) => ({ run }));
  const { hazards } = JSON.parse((await audit(claudeTranscript(steps), '--format', 'json')).stdout).guard;
  expect(hazards.map(({ command }) => command)).toEqual(['npm publish', 'npm publish']);
  expect(hazards[0].line).toBeLessThan(hazards[1].line);
});

test('a call that the person rejected is left out', async () => {
  const steps = [
    { run: 'npm test' },
    { raw: claude.call('x', 'Bash', { command: 'npm publish' }) },
    { raw: claude.result('x', "The user doesn't want to proceed with this tool use.", true) },
  ];
  expect((await audit(claudeTranscript(steps))).stdout).toContain('would have asked about nothing among 1 command');
});
