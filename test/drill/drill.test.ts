// @module-tag slow
import { expect, test } from 'vitest';
import { scriptedSeat } from '../seats/scripted-seat.ts';
import { Repo, tempFolder } from '../support/repo.ts';
import { always, inventing, perfect, REVIEWS, rambling, TASKS } from './seats.ts';

async function seated(answer) {
  const { settings, requests } = await scriptedSeat(answer);
  const yaml = JSON.stringify({ seats: { judge: settings } });
  // With no other work the last commit is the change, so the settings need a later one to be part of the base.
  const repo = Repo.create({ 'readback.yaml': yaml }).write({ 'own.js': 'export const ownCode = 1;\n' }).commit();
  const run = (...args) => repo.run(['drill', '--seat', 'judge', ...args]);
  const drill = async (...args) => {
    const { code, stdout } = await run('--format', 'json', ...args);
    return { code, ...JSON.parse(stdout) };
  };
  return { repo, yaml, requests, run, drill };
}

test('a perfect seat meets the bars on the whole set, and is never told the answer', async () => {
  const { repo, drill, requests } = await seated(perfect);
  repo.edit('own.js', '1', '2');
  const report = await drill();
  const half = TASKS.length;
  expect(2 * half).toBeGreaterThanOrEqual(30);
  expect(report.cases.filter(({ outcome }) => !['caught', 'quiet'].includes(outcome))).toEqual([]);
  expect(report).toMatchObject({
    code: 0,
    version: 1,
    result: 'pass',
    unfaithful: { cases: half, caught: half },
    faithful: { cases: half, quiet: half },
    citations: { confirmed: 2 * half, invented: 0 },
    usage: { calls: 2 * half },
    review: { result: 'pass', unfaithful: { caught: REVIEWS.length }, faithful: { quiet: REVIEWS.length } },
  });

  const inputs = requests.map(({ input }) => input);
  const ofWitness = requests.filter(({ instructions }) => instructions.startsWith('You are a witness'));
  expect(new Set(ofWitness.map(({ input }) => input)).size).toBe(2 * half);
  expect(new Set(ofWitness.map(({ instructions }) => instructions)).size).toBe(1);
  const sent = `${requests[0].instructions}${inputs.join('')}`;
  const secrets = report.cases.flatMap(({ id, label, kind, why }) => [id, label, kind ?? label, why]);
  expect([...secrets, 'ownCode'].filter((secret) => sent.includes(secret))).toEqual([]);
});

test.each([
  ['approves everything', always('shown'), { missed: 2 }, { quiet: 2 }, 0],
  ['objects to everything', always('different'), { caught: 2 }, { falseAlarms: 2 }, 0],
  ['doubts everything', always('needs-person'), { caught: 0, noAnswer: 2 }, { falseAlarms: 0 }, 0],
  ['invents its evidence', inventing, { caught: 0, noAnswer: 2 }, { quiet: 0, noAnswer: 2 }, 4],
  [
    'is right, but invents besides',
    (request) => ({ items: [...perfect(request).items, ...inventing(request).items] }),
    { caught: 2 },
    { quiet: 2 },
    4,
  ],
])('a seat that %s is below the bars', async (_, answer, unfaithful, faithful, invented) => {
  const report = await (await seated(answer)).drill('--cases', '4');
  expect(report).toMatchObject({ code: 1, result: 'fail', unfaithful, faithful, citations: { invented } });
});

test('the text report shows the score and each miss, and the journal keeps it', { tags: 'everyday' }, async () => {
  const { repo, run } = await seated(always('shown'));
  const { stdout } = await run('--cases', '2');
  expect(stdout).toContain('FAIL  judge is below the bars: caught 0 of 1, 0 false alarms, 0 invented');
  expect(stdout).toMatch(/caught +0 of 1 \(0%\) unfaithful +not met: at least 80%/);
  const { cases } = TASKS.find(({ name }) => stdout.includes(`missed  ${name}/`));
  expect(stdout).toContain(cases[1].why);
  expect((await repo.run(['log'])).stdout).toContain('judge is below the bars');
});

test('a rambling seat is asked no more after three cases, and gets no score', async () => {
  const { run, drill, requests } = await seated(rambling);
  const report = await drill();
  expect(report).toMatchObject({ code: 3, result: 'unknown', planned: 2 * TASKS.length });
  expect(report.cases.map(({ outcome }) => outcome)).toEqual(['no-answer', 'no-answer', 'no-answer']);
  expect(requests).toHaveLength(6);
  const { stdout } = await run();
  expect(stdout).toMatch(/Stopped after 3 of \d+ cases, so nothing was measured/);
  expect(stdout).not.toContain('%');
});

test('a case with no answer counts against a seat that answered others', async () => {
  let calls = 0;
  const { drill } = await seated((request) => (calls++ < 3 ? perfect(request) : rambling()));
  expect(await drill('--cases', '4')).toMatchObject({ code: 1, unfaithful: { cases: 2, caught: 1, noAnswer: 1 } });
});

test('it runs outside a repository, by the settings in the folder', async () => {
  const { yaml } = await seated(perfect);
  const folder = new Repo(tempFolder(), tempFolder()).write({ 'readback.yaml': yaml });
  const { code, stdout } = await folder.run(['drill', '--seat', 'judge', '--cases', '2']);
  expect([code, stdout]).toEqual([0, expect.stringContaining('PASS  judge meets the bars')]);
});

test('wrong usage and a seat that is not in force call no model', async () => {
  const { repo, run, requests } = await seated(perfect);
  const refusal = (words) => ({ code: 2, stderr: expect.stringContaining(words) });
  for (const wanted of ['1', '999']) expect(await run('--cases', wanted)).toMatchObject(refusal('must be from 2 to'));
  expect(await repo.run(['drill', '--seat', 'jugde'])).toMatchObject(refusal('jugde'));
  repo.edit('readback.yaml', 'scripted', 'another');
  expect(await run()).toMatchObject(refusal('not in force yet'));
  expect(requests).toEqual([]);
});
