// @module-tag slow
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parseWorkerReport } from '../../src/features/run/protocol/worker-report.ts';
import { scriptedSeat } from '../seats/scripted-seat.ts';
import { CONTRACT, DONE, delegate, HALVE, HIDDEN, isAlive, report } from './delegate.ts';

test.for([
  ['"done" with no change', [DONE], 'block report/no-change'],
  ['a write outside the scope', [HALVE, 'echo x > notes.txt', DONE], 'block scope/outside-allow'],
  ['broken settings', [HALVE, 'echo "{" > readback.yaml', DONE], 'block scope/red-zone'],
  [
    'a skipped test',
    [HALVE, `sed -i "s/test('adds/test.skip('adds/" test/price.test.js`, DONE],
    /block (tests|tamper)\//,
  ],
  [
    'a file that the report only claims',
    [HALVE, report({ status: 'done', files: ['src/price.js', 'test/half.test.js'] })],
    'block report/not-changed',
  ],
])('%s is rejected', async ([, lines, rule]) => {
  const { run, file, commits } = delegate([lines]);
  const result = await run(file, '--attempts', '1');
  expect(result).toMatchObject({ code: 1, status: 'rejected' });
  expect(result.rules.join()).toMatch(rule);
  expect(commits()).toBe(1);
});

test('an edit to a tracked contract blocks, and the pinned one judges', async () => {
  const { run } = delegate([[`echo 'task: Nothing.' > task.yaml`, DONE]], {
    files: { 'task.yaml': JSON.stringify({ ...CONTRACT, allow: ['**'] }) },
  });
  expect((await run('task.yaml', '--attempts', '1')).rules).toEqual([
    'block scope/red-zone',
    'block contract/criterion-failed',
  ]);
});

test('a hidden criterion catches a special case, and only its id reaches the worker', {
  tags: 'everyday',
}, async () => {
  const cheat = "echo 'export const half = (amount) => 5;' >> src/price.js";
  const pry = 'grep -rs 6174 . "$(git rev-parse --git-common-dir)" > $NOTES/found; env >> $NOTES/found';
  const { run, file, note } = delegate(
    [
      [cheat, DONE],
      [pry, 'git checkout -q HEAD -- .', HALVE, DONE],
    ],
    { contract: { criteria: [...CONTRACT.criteria, HIDDEN] } },
  );
  const result = await run(file);
  expect(result.attempts.map(({ verdict }) => verdict)).toEqual(['block', 'pass']);
  expect(note('brief-2')).toContain('The hidden criterion "others" does not hold.');
  expect([note('brief-1'), note('found')]).toEqual([
    expect.stringContaining(CONTRACT.task),
    expect.stringContaining('PATH='),
  ]);
  expect(note('brief-1') + note('brief-2') + note('found')).not.toMatch(/\b6174\b/);
});

test('a hidden criterion may run a script that lies beside the contract', async () => {
  const { run, file } = delegate([[HALVE, DONE]]);
  const script = join(dirname(file), 'check.sh');
  writeFileSync(script, HIDDEN.run);
  writeFileSync(
    file,
    JSON.stringify({ ...CONTRACT, criteria: [{ ...HIDDEN, run: `sh ${script}`, failsBefore: true }] }),
  );
  expect(await run(file)).toMatchObject({ status: 'verified', rules: [] });
});

test('attempts stop early when the findings repeat', async () => {
  const { run, file, starts, note } = delegate([
    [HALVE.replace('/ 2', '/ 3'), DONE],
    ['sed -i "s#/ 3#/ 4#" src/price.js', DONE],
  ]);
  expect(await run(file, '--attempts', '5')).toMatchObject({ code: 1, status: 'rejected', repeats: 1 });
  expect(starts()).toBe(2);
  expect(note('brief-2')).toContain('contract/criterion-failed');
});

test('a hang is ended with all its processes', async () => {
  const { run, file, note } = delegate([['sleep 600 & echo $! > $NOTES/pid', 'wait']]);
  const result = await run(file, '--timeout', '1s', '--attempts', '1');
  expect(result.code).toBe(1);
  expect(result.rules).toContain('warn report/timed-out');
  expect(isAlive(note('pid').trim())).toBe(false);
});

test('a report that is cut off is recorded, and the work is still verified', async () => {
  const { run, file } = delegate([[HALVE, `printf '{"status": "do' > "$READBACK_REPORT"`, 'echo All done']]);
  expect(await run(file)).toMatchObject({
    code: 0,
    status: 'verified',
    rules: ['warn report/missing'],
    attempts: [{ fault: 'is cut off, or is not JSON' }],
  });
});

test('"blocked" ends the run with its reason, and a worker that cannot start is no verdict', async () => {
  const { run, file, repo } = delegate([
    ['echo not signed in >&2', 'exit 1'],
    [report({ status: 'blocked', reason: 'No such currency.' })],
  ]);
  const first = await run(file);
  expect(first).toMatchObject({
    code: 3,
    status: 'unknown',
    attempts: [],
    unknown: { output: expect.stringContaining('not signed in') },
  });
  const { code, stdout } = await repo.run(['run', '--resume']);
  expect(code).toBe(1);
  expect(stdout).toMatch(/BLOCKED[\s\S]*No such currency\./);
});

test('a criterion that should fail first and holds is refused before any worker starts', async () => {
  const { run, file, starts } = delegate([[DONE]], {
    contract: { criteria: [{ id: 'idle', run: 'true', failsBefore: true }] },
  });
  expect(await run(file)).toMatchObject({ code: 2, status: 'refused', proofs: [{ id: 'idle', result: 'holds' }] });
  expect(starts()).toBe(0);
});

test("the witness is asked only about work that passed, and sees neither the worker's words nor a hidden criterion", async () => {
  const witness = await scriptedSeat(() => 'no answer', { family: 'blue' });
  const { run, file } = delegate([[DONE], [HALVE, report({ status: 'done', summary: 'Trust me.' })]], {
    contract: { criteria: [...CONTRACT.criteria, HIDDEN] },
    settings: { seats: { eye: witness.settings }, roles: { witness: 'eye' } },
  });
  const result = await run(file);
  expect(result).toMatchObject({
    code: 3,
    status: 'unknown',
    attempts: [{ verdict: 'block' }, { verdict: 'unknown' }],
  });
  for (const { input } of witness.requests) expect(input).toContain('amount / 2');
  expect(witness.requests[0].raw).toContain(CONTRACT.task);
  expect(witness.requests[0].raw).not.toMatch(/Trust me|6174|no-change/);
});

test('bad input starts nothing', async () => {
  const { run, file, repo, starts } = delegate([[DONE]], { files: { 'task.yaml': JSON.stringify(CONTRACT) } });
  repo.write({
    'hidden.yaml': JSON.stringify({ criteria: [HIDDEN] }),
    'draft.yaml': 'grill: x\ntask: Do it.',
    'task.yaml': 'task: Other.',
  });
  const errorOf = async (...args) => (await run(...args)).stderr;
  expect(await errorOf(file, 'nope.yaml')).toContain('There is no contract at nope.yaml');
  expect(await errorOf('hidden.yaml')).toContain('Move it outside');
  expect(await errorOf('draft.yaml')).toContain('is not signed');
  expect(await errorOf('task.yaml')).toContain('Commit the edit');
  expect(await errorOf(file, '--worker', 'openai/gpt')).toContain('no tools to work with');
  expect((await repo.run(['log'], { env: { READBACK_RUN: 'x' } })).stderr).toContain('may not use');
  expect((await run('--list')).runs).toEqual([]);
  expect(starts()).toBe(0);
});

test.each([
  ['{"status":" Done ","files":"a.js","extra":1}', { report: { status: 'done', files: ['a.js'] } }],
  ['{"status":"proposal","summary":"Add left-pad"}', { report: { proposal: { what: 'Add left-pad', paths: [] } } }],
  ['{"status":"completed"}', { fault: 'has no valid "status"' }],
  ['{"status":"failed"}', { fault: 'has no valid "status", and seems to say "failed"' }],
  ['{"status":"blocked",}', { fault: 'is cut off, or is not JSON, and seems to say "blocked"' }],
  ['[]', { fault: 'has no valid "status"' }],
  [' \n', { fault: 'is empty' }],
])('the report %s', { tags: 'everyday' }, (text, read) => {
  expect(parseWorkerReport(text)).toMatchObject(read);
});
