// @module-tag slow
import { expect, test } from 'vitest';
import { jobFolder, sh, webhook } from '../watch/support.ts';

const rows = (amount) => `seq ${amount} | sed 's/.*/{"title": "item &"}/' > digest.jsonl`;
const EMPTY = ': > digest.jsonl';

/** What the job does each day, the rows that its owner asks for by then, and whether that is a bad run. */
const DAYS = [
  ...[24, 22, 25, 21, 23, 20, 26].map((amount) => [rows(amount), 20, false]),
  [rows(22), 20, false],
  [rows(14), 20, true],
  [rows(13), 10, false],
  [rows(11), 10, false],
  [rows(6), 10, true],
  [rows(6), 5, false],
  [rows(5), 5, false],
  [rows(2), 5, true],
  [rows(2), 1, false],
  [`echo '{"title": ""}' > digest.jsonl`, 1, true],
  [EMPTY, 1, true],
  ['true', 1, true],
  ['echo > digest.jsonl', 1, true],
  [EMPTY, 1, true],
];

test('a job decays for three weeks under creeping thresholds, and says "completed successfully" every day', async () => {
  const hook = await webhook();
  const folder = jobFolder();
  const morningOf = (day) => `2030-03-${String(day + 1).padStart(2, '0')}T07:00:00Z`;
  const drift = async (day, ...flags) =>
    JSON.parse((await folder.run(['drift', '--format', 'json', ...flags], folder.at(morningOf(day)))).stdout);
  const codes = [];
  for (const [day, [work, minRows]] of DAYS.entries()) {
    const job = { outputs: [{ path: 'digest.jsonl', fields: ['title'], minRows }] };
    folder.write({ 'readback.yaml': `jobs: ${JSON.stringify({ digest: job })}\n${hook.settings}` });
    codes.push((await folder.watch(['digest', ...sh(`${work}; echo completed successfully`)], morningOf(day))).code);
    if (day === 7) expect([(await drift(day)).findings, hook.got]).toEqual([[], []]);
  }
  expect(codes).toEqual(DAYS.map(([, , isBad]) => Number(isBad)));
  expect(hook.got.map((body) => body.includes('passes under a looser check'))).toEqual([
    false,
    true,
    false,
    true,
    false,
    true,
    false,
  ]);

  const { findings, series } = await drift(20, '--send');
  expect(findings.map(({ rule }) => rule)).toEqual(['drift/loosened', 'drift/falling']);
  expect(findings[0].evidence.map(({ quote }) => quote)).toEqual([
    '2030-03-10  the job "digest" needs 10 rows, not 20',
    '2030-03-13  the job "digest" needs 5 rows, not 10',
    '2030-03-16  the job "digest" needs 1 row, not 5',
  ]);
  expect(series[0].weeks.slice(-3).map(({ failed }) => failed)).toEqual([0, 2, 6]);
  expect(hook.got.at(-1)).toMatch(/loosened in 3 steps.*1 warned, 6 failed this week/);

  hook.status = 403;
  const unheard = await folder.run(['drift', '--send'], folder.at(morningOf(20)));
  expect(unheard).toMatchObject({ code: 3, stdout: expect.stringContaining('Not delivered to hook') });
});
