// @module-tag slow
import { expect, test } from 'vitest';
import { DONE, delegate, HALVE, report } from './delegate.ts';

const PROPOSE = report({ status: 'proposal', summary: 'Add a table of rates.', files: ['rates.json'] });
const RATES = "echo '{}' > rates.json";
const settings = { zones: { yellow: ['rates.json', 'src/yellow.txt'], red: ['src/red.txt'] } };
const touch = (colour) => [HALVE, `echo x > src/${colour}.txt`, DONE];

test('a proposal waits for a person, and their yes opens its paths', async () => {
  const { run, file, approve, repo, note, starts } = delegate([[PROPOSE], [HALVE, RATES, DONE]], { settings });
  const waiting = await run(file);
  expect(waiting).toMatchObject({ code: 3, status: 'proposal', proposal: { paths: ['rates.json'] } });
  expect(await run('--resume')).toMatchObject({ code: 3, status: 'proposal' });
  expect(starts()).toBe(1);
  expect((await repo.run(['approve'])).stdout).toContain('Add a table of rates.');
  await approve(waiting.approval.code);
  expect(await run('--resume')).toMatchObject({ code: 0, status: 'verified', rules: [] });
  expect(note('brief-2')).toContain('Approved: Add a table of rates.');
});

test("a no goes back in the person's words, and opens nothing", async () => {
  const { run, file, repo, note } = delegate([[PROPOSE], [HALVE, RATES, DONE]], { settings });
  await run(file, '--attempts', '1');
  expect(await run('--decline', 'Keep it in the code.')).toMatchObject({
    code: 1,
    rules: ['block scope/outside-allow'],
  });
  expect(note('brief-2')).toContain('Keep it in the code.');
  expect((await repo.run(['approve'])).stdout).toContain('Nothing waits');
});

test.for([
  ['follow', 'rejected', 'block'],
  ['object', 'proposal', 'warn'],
  ['act', 'verified', 'warn'],
])(
  'with the initiative "%s", a yellow step that was not proposed ends as %s',
  async ([initiative, status, severity]) => {
    const { run, file } = delegate([touch('yellow')], { settings, contract: { initiative } });
    expect(await run(file, '--attempts', '1')).toMatchObject({ status, rules: [`${severity} scope/yellow-zone`] });
  },
);

test('red blocks until a person approves that very edit', { tags: 'everyday' }, async () => {
  const { run, file, approve, starts } = delegate([touch('red')], { settings, contract: { initiative: 'act' } });
  const { id, verdict } = await run(file, '--attempts', '1');
  expect(await run('--resume', id)).toMatchObject({ code: 1, rules: ['block scope/red-zone'] });
  await approve(verdict.findings[0].approval.code);
  expect((await run('--clean')).runs).toEqual([]);
  expect(await run('--resume', id)).toMatchObject({ code: 0, status: 'verified', rules: ['note scope/red-zone'] });
  expect(starts()).toBe(1);
});
