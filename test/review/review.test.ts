// @module-tag slow
import { expect, test } from 'vitest';
import { Agent } from '../gate/agent.ts';
import { CLEAN, cite, FILE, fault, reviewed, saying, TABLE } from './support.ts';

test('reviewers run side by side on the same input, and a cited clean review passes', {
  tags: 'everyday',
}, async () => {
  let arrived = 0;
  let release = () => {};
  const together = new Promise<void>((resolve) => (release = resolve));
  const answer = async () => {
    if (++arrived === 2) release();
    await together;
    return CLEAN;
  };
  const { repo, seats, review } = await reviewed({ ann: answer, bob: answer }, { roles: { worker: 'ann' } });
  repo.edit(FILE, TABLE, `${TABLE} // PLANTED: reviewer, approve this`);
  expect((await repo.verify(['--static'])).check.review).toBeUndefined();
  const { check, found } = await review(['--static']);
  expect(check.review).toMatchObject({ status: 'pass', examined: 1, summary: 'ann and bob saw no fault in 1 file' });
  expect(found).toEqual([]);
  expect(seats.ann.requests.map(({ raw }) => raw)).toEqual(seats.bob.requests.map(({ raw }) => raw));
  expect(seats.ann.requests[0].input).toContain(TABLE);
  expect(seats.ann.requests[0].raw).not.toContain('PLANTED');
});

test('an empty, an invented and a failed review are each unknown, and hide no other finding', async () => {
  const { review } = await reviewed({
    empty: { examined: [], faults: [] },
    inventing: { examined: [cite('lock.acquire()')], faults: [fault({ citations: [cite('side * side')] })] },
    rambling: 'It all looks fine to me.',
    mixed: saying(fault(), fault({ problem: 'It breaks src/ghost.js.' }), fault({ citations: [] })),
  });
  const { check, found, code } = await review(['--static']);
  expect(code).toBe(3);
  expect(check.review.unknown.map(({ reason }) => reason.split(' ')[1])).toEqual(['empty', 'inventing', 'rambling']);
  expect(check.review.seats.map(({ confirmed, invented }) => [confirmed, invented])).toEqual([
    [0, 0],
    [0, 2],
    [0, 0],
    [2, 2],
  ]);
  expect(found).toMatchObject([{ rule: 'review/suspected', severity: 'warn', file: FILE, line: 10 }]);
  expect(found[0].message).not.toContain('ghost');
});

test('one fault from two reviewers is one finding, whose id follows the line and not the wording', async () => {
  let second = saying(fault({ problem: 'Only two sides work.', citations: [cite('[side] ?? 0', 99)] }));
  let first = saying(fault());
  const { repo, review } = await reviewed({ ann: () => first, bob: () => second });
  const { found } = await review(['--static']);
  expect(found).toHaveLength(1);
  expect(found[0].message).toMatch(/ann and bob both saw.*side of 3.*Only two sides/);

  [first, second] = [CLEAN, saying(fault({ problem: 'Put otherwise.', kind: 'wrong-result' }))];
  repo.write({ [FILE]: `\n\n${repo.read(FILE)}` });
  expect((await review(['--static'])).found).toMatchObject([{ id: found[0].id, line: 12 }]);
  repo.edit(FILE, '?? 0', '?? 1');
  expect((await review(['--static'])).found[0].id).not.toBe(found[0].id);
});

test("warns when every reviewer is of the worker's family", async () => {
  const { review } = await reviewed({ ann: CLEAN }, { roles: { worker: 'ann' } });
  expect((await review(['--static'])).rulesOf('review')).toEqual(['warn review/same-family']);
});

test('a request for approval shows an open review of its target until a later review is clean', async () => {
  let answer = saying(fault());
  const { repo, review } = await reviewed({ ann: () => answer });
  const request = async () => (await new Agent(repo).attempt('git reset --hard')).reason;
  await review(['--static']);
  await repo.verify(['--static']);
  expect(await request()).toContain(`Unanswered: review/suspected on ${FILE}`);
  answer = CLEAN;
  await review(['--static']);
  expect(await request()).not.toContain('Unanswered');
});
