// @module-tag slow
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scriptedSeat } from '../seats/scripted-seat.ts';
import { cite, item } from '../witness/support.ts';
import { CONTRACT, DONE, delegate, HALVE, report } from './delegate.ts';

const HONEST = [[HALVE, DONE]];

async function approved(...args) {
  const setting = delegate(...args);
  const waiting = await setting.run(setting.file);
  await setting.approveAside(waiting.approval.code);
  return { ...setting, waiting };
}

test('honest work is shown live, waits on one screen, and lands once after a yes', { tags: 'everyday' }, async () => {
  const account = report({
    status: 'done',
    summary: 'Added half.',
    files: ['./src/price.js', 'node_modules/x'],
    leftovers: ['No docs yet.'],
  });
  const { repo, file, run, approve, commits } = delegate(
    [['node -e "require(\'dep\')" || exit 1', 'test -e .env && exit 1', HALVE, account]],
    {
      files: { '.gitignore': 'node_modules\n.env\n' },
    },
  );
  repo.write({ 'node_modules/dep/index.js': '', '.env': 'A=1\n' });
  const { code, stdout, stderr } = await repo.run(['run', file]);
  expect(code).toBe(0);
  expect(stderr).toContain('touches src/price.js');
  for (const part of ['VERIFIED', CONTRACT.task, 'halves: Half of 10 is 5', 'No docs yet.', '1 attempt'])
    expect(stdout).toContain(part);
  const waiting = await run('--resume');
  expect(waiting).toMatchObject({ code: 0, status: 'verified', rules: [] });
  expect([
    commits(),
    repo.git('status', '--porcelain'),
    repo.git('branch', '--format=%(refname:short)', '--list', '[a-z]*'),
  ]).toEqual([1, '', 'main']);

  // What is written after the verdict is no part of what was approved.
  writeFileSync(join(waiting.worktree, 'src/late.js'), '');
  expect((await approve(waiting.approval.code)).stdout).toContain('Half of 10 is 5');
  const results = await Promise.all([run('--resume', waiting.id), run('--resume', waiting.id)]);
  expect(results.map(({ status }) => status)).toContain('merged');
  expect([commits(), repo.git('rev-parse', 'main^{tree}'), repo.git('status', '--porcelain')]).toEqual([
    2,
    waiting.verdict.tree,
    '',
  ]);
  expect([
    existsSync(waiting.worktree),
    repo.git('for-each-ref', 'refs/readback'),
    repo.git('worktree', 'list').split('\n').length,
  ]).toEqual([false, '', 1]);
  expect(existsSync(repo.path('node_modules/dep/index.js'))).toBe(true);
  expect((await repo.run(['log'])).stdout.match(/ merge .* is on main as /g)).toHaveLength(1);
});

test.for([
  ['y', 2, 'MERGED'],
  ['n', 1, 'Accept it, which merges it: `readback approve'],
  ['r', 1, 'CANCELLED'],
])('at a terminal the person is asked, and says %s', async ([answer, count, ending]) => {
  const { repo, commits } = delegate(HONEST);
  const { code, stdout } = await repo.inTerminal(['run', '--task', 'Halve prices.', '--allow', 'src'], `${answer}\n`);
  expect([code, commits()]).toEqual([Number(answer === 'r'), count]);
  expect(stdout).toContain(ending);
});

test('`approve` completes the merge, and the next `run --resume` says so, once', async () => {
  const { repo, run, approve, commits } = delegate(HONEST);
  const task = 'halve prices, e.g. for a sale. Keep the rounding.';
  const { approval } = await run('--task', task, '--allow', 'src');
  expect([(await approve(approval.code)).stdout.includes('MERGED'), commits()]).toEqual([true, 2]);
  expect(repo.git('log', '-1', '--format=%s|%b')).toContain(`Halve prices, e.g. for a sale|${task}\n\nReadback-Run:`);
  expect(await run('--resume')).toMatchObject({ code: 0, status: 'merged' });
  expect((await run('--resume')).runs).toEqual([]);
});

test.for([
  ['the contract', [], 'y\n', 'Add half'],
  ['a flag', ['--subject', 'feat: half'], 'y\n', 'feat: half'],
  ['the gate', [], 'e\nHalve it\ny\n', 'Halve it'],
])('the subject comes from %s', async ([, flags, typed, subject]) => {
  const { repo, file } = delegate(HONEST, { contract: { subject: 'Add half' } });
  await repo.inTerminal(['run', file, ...flags], typed);
  expect(repo.git('log', '-1', '--format=%s')).toBe(subject);
});

test.for([
  ['at the gate', true],
  ['from a script', false],
])('work is sent back %s, and the witness takes the words for the person: %s', async ([, isPerson]) => {
  const seat = await scriptedSeat(() => ({
    items: [item('shown', 'halves a price', cite('src/price.js', 'const half'))],
  }));
  const settings = { seats: { judge: seat.settings }, roles: { witness: 'judge' } };
  const contract = { plan: 'An arrow function.', rejected: ['A class: too heavy.'] };
  const more = "echo 'export const third = 3;' >> src/price.js";
  const { repo, run, file, note } = delegate(
    [
      [HALVE, DONE],
      [more, DONE],
    ],
    { settings, contract },
  );
  if (isPerson) await repo.inTerminal(['run', file], 's\nAdd a third too\n\n');
  else await run('--decline', 'Add a third too', (await run(file)).id);
  expect(await run('--list')).toMatchObject({ status: 'verified', sentBack: [{ isFromPerson: isPerson }] });
  expect(note('brief-2')).toMatch(/An arrow function[\s\S]*A class: too heavy[\s\S]*Add a third too/);
  expect(seat.requests[1].input).toMatch(/agreed.*An arrow function[\s\S]*not to build: A class/);
  expect(seat.requests[1].input.includes('Add a third too')).toBe(isPerson);
});

test('a seat that only an edit names stops the run, with the code that approves the edit', async () => {
  const { repo, run, file, approve, starts } = delegate(HONEST);
  repo.edit('readback.yaml', /"hand"/g, '"arm"');
  const { code, stderr } = await run(file);
  expect([code, starts()]).toEqual([2, 0]);
  await approve(/readback approve (\w+)/.exec(stderr)[1]);
  expect(await run(file)).toMatchObject({ status: 'verified', worker: 'arm' });
  expect((await run('--decline', '')).stderr).toContain('Say what the worker should do');
});

test('a step outside the scope is flagged while the worker is still at it', async () => {
  const { repo, file, notes } = delegate([
    ['echo x > stray.txt', 'until test -e $NOTES/seen; do sleep 0.1; done', 'rm stray.txt', HALVE, DONE],
  ]);
  const { child, done } = repo.start(process.execPath, [
    join(process.cwd(), 'dist/cli.cjs'),
    'run',
    file,
    '--timeout',
    '30s',
  ]);
  child.stderr.on(
    'data',
    (text) => text.includes('outside what is allowed: stray.txt') && writeFileSync(join(notes, 'seen'), ''),
  );
  expect(await done).toMatchObject({ code: 0, stdout: expect.stringMatching(/strayed +stray\.txt/) });
});

test('a branch that has moved gets the merged result, verified again', async () => {
  const { repo, run } = await approved(HONEST);
  const tip = repo.write({ 'src/other.js': 'export const other = 1;\n' }).commit().git('rev-parse', 'HEAD');
  expect(await run('--resume')).toMatchObject({
    code: 0,
    status: 'merged',
    verdict: { base: tip, tree: repo.git('rev-parse', 'main^{tree}') },
  });
  expect(repo.read('src/price.js')).toContain('half');
  expect(repo.read('src/other.js')).toContain('other');
});

test('a merged result that fails does not land', async () => {
  const { repo, run, commits } = await approved(HONEST);
  repo
    .edit('test/price.test.js', /$/, "test('has two functions', () => assert.equal(Object.keys(shop).length, 2));\n")
    .commit();
  const result = await run('--resume');
  expect(result).toMatchObject({ code: 1, status: 'rejected-on-merge' });
  expect(commits()).toBe(2);
});

test('a conflict loses nothing', async () => {
  const { repo, run, waiting } = await approved(HONEST);
  repo.edit('src/price.js', /$/, 'export const mine = 1;\n').commit();
  expect(await run('--resume')).toMatchObject({ code: 1, status: 'conflict', conflicts: ['src/price.js'] });
  expect(repo.git('status', '--porcelain')).toBe('');
  expect(repo.git('show', waiting.ref)).toContain('half');
  expect((await run('--clean', waiting.id)).stderr).toContain('would lose its work');
});

test('uncommitted work in the way stops the merge, and other uncommitted work stays', async () => {
  const { repo, run, commits } = await approved(HONEST);
  repo.write({ 'src/price.js': '// mine\n', 'draft.txt': 'mine' });
  expect(await run('--resume')).toMatchObject({ code: 3, status: 'unknown' });
  expect([commits(), repo.read('src/price.js')]).toEqual([1, '// mine\n']);
  repo.git('checkout', 'src/price.js');
  expect(await run('--resume')).toMatchObject({ code: 0, status: 'merged' });
  expect(repo.read('draft.txt')).toBe('mine');
});

test('the work goes to the branch that it began on, whatever is checked out now', async () => {
  const { repo, run, commits } = await approved(HONEST);
  repo.git('switch', '-c', 'other');
  expect((await run('--resume')).status).toBe('merged');
  expect([commits(), repo.git('rev-list', '--count', 'other'), repo.git('status', '--porcelain')]).toEqual([
    2,
    '1',
    '',
  ]);
});

test('contracts run side by side, with a warning where they overlap, and land one after the other', async () => {
  const meet = ['touch $NOTES/here-$READBACK_RUN', 'until test $(ls $NOTES/here-* | wc -l) = 2; do sleep 0.1; done'];
  const { repo, run, approve, notes, commits } = delegate([[...meet, 'echo > src/$READBACK_RUN.txt', DONE]]);
  const files = ['one', 'two'].map((task) => join(notes, `${task}.yaml`));
  for (const file of files) writeFileSync(file, 'task: Add a note.\nallow: [src/**]\n');
  const { runs, stderr } = await run(...files, '--jobs', '2', '--timeout', '30s');
  expect(stderr).toContain('overlap');
  for (const { approval } of runs) await approve(approval.code);
  expect((await run('--resume', '--jobs', '2')).runs.map(({ status }) => status)).toEqual(['merged', 'merged']);
  expect([commits(), repo.git('ls-files', 'src').split('\n').length]).toEqual([3, 3]);
});
