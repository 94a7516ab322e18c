// @module-tag slow
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { advocate, CLAIM, ground, ruling, survey } from '../devil/support.ts';
import { BREACH, game, IDEA } from '../grill/game.ts';
import { project, Seated } from '../mail/seat.ts';
import { Repo, tempFolder } from '../support/repo.ts';
import { connect } from './client.ts';

const fileElsewhere = () => new Repo(tempFolder(), '').write({ 'plan.md': 'Not for you.\n' }).path('plan.md');

test('grill relays one question at a time, takes each answer once, and never signs', async () => {
  const { repo, calls } = await game();
  const { call } = await connect(repo);
  expect((await call('grill', { idea: fileElsewhere() })).error).toContain('outside the working tree');
  expect(calls).toEqual([]);
  let last = await call('grill', { idea: IDEA, static: true });
  const { id, question } = last;
  expect(last).toMatchObject({ status: 'waiting', forThePerson: expect.stringContaining(BREACH.says) });
  last = await call('grill', { id, question, answer: 'yes' });
  expect((await call('grill', { id, question, answer: 'yes' })).error).toContain(last.question);
  expect(await call('grill')).toMatchObject({ question: last.question, choices: ['1. Yes', '2. No, kill the idea'] });
  last = await call('grill', { id, question: last.question, answer: '1' });
  expect(last).toMatchObject({ status: 'ended', decision: 'stands', contract: { isSigned: false } });
  const [, code] = /readback approve (\w+)/.exec(last.next);
  for (const answer of ['yes', code])
    expect((await call('grill', { id, answer })).error).toContain('No question waits');
  expect(await call('grill', { id })).toMatchObject({ contract: { isSigned: false } });
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('devil rules on a claim, and sends no file from outside the working tree', async () => {
  const evidence = [ground('the runner got 8 cores on the same day', { fit: 'contradicts' })];
  const { repo, requests } = await advocate(survey(evidence), ruling('weakened', { evidence }), { inRepository: true });
  const { call } = await connect(repo);
  const outside = fileElsewhere();
  symlinkSync(outside, repo.path('link.md'));
  for (const path of [outside, 'link.md'])
    expect((await call('devil', { claim: CLAIM, evidence: [path] })).error).toContain('outside the working tree');
  expect(requests).toEqual([]);
  expect(await call('devil', { claim: CLAIM, evidence: ['timings.txt'] })).toMatchObject({
    outcome: 'weakened',
    assumption: { status: 'contradicted' },
    evidence: [{ citation: { file: 'timings.txt', line: 3 } }],
    cheapestCheck: 'Build once with the cache off.',
  });
});

test('mail goes from one seat to another and back, and a void message loses its text', {
  tags: 'everyday',
}, async () => {
  const repo = project();
  const seated = async (seat) => (await connect(repo, { env: (await Seated.start(repo, seat)).env })).call;
  const [lead, hand] = [await seated('lead'), await seated('hand')];
  expect((await lead('mail_status')).seats.map(({ name }) => name)).toEqual(['hand', 'lead']);
  const { id } = (await lead('mail_send', { to: 'hand', text: 'Follow the plan.', about: ['plan.md'] })).message;
  const answered = lead('mail_status', { id, waitSeconds: 60 });
  expect(await hand('mail_read')).toMatchObject({
    messages: [{ id, from: 'lead', text: 'Follow the plan.' }],
    next: expect.stringContaining('no authority'),
  });
  expect((await lead('mail_ack', { id })).error).toContain('cannot acknowledge');
  expect(await hand('mail_check', { id })).toMatchObject({ validity: 'valid' });
  expect(await hand('mail_ack', { id, answer: 'Followed.' })).toMatchObject({ isAcknowledged: true });
  expect((await answered).messages).toMatchObject([{ state: 'acknowledged', answer: 'Followed.' }]);

  await lead('mail_send', { to: 'hand', text: 'Delete it.', about: ['plan.md'] });
  repo.write({ 'plan.md': 'Two.\n' });
  expect(await hand('mail_check', { id: 'm2' })).toMatchObject({ validity: 'void' });
  expect(await hand('mail_ack', { id: 'm2' })).toMatchObject({ isAcknowledged: false });
  expect(JSON.stringify([await hand('mail_status'), await hand('mail_read')])).not.toContain('Delete it');
});
