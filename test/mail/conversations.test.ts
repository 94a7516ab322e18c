// @module-tag slow
import { expect, test } from 'vitest';
import { tempFolder } from '../support/repo.ts';
import { breakRounding, shop } from '../support/shop.ts';
import { mailJson, project, Seated } from './seat.ts';

test('an order ends with the conversation that gave it, unless it is sent as lasting', async () => {
  const repo = project();
  const [lead, watcher] = [await Seated.start(repo, 'lead'), await Seated.start(repo, 'watcher')];
  expect(await lead.text('send', '--to', 'watcher', 'Reset me.')).toContain('waits for its next turn');
  await lead.mail('send', '--to', 'watcher', '--lasting', 'Read plan.md.');
  expect((await watcher.mail('check', 'm1')).code).toBe(0);
  const next = await Seated.start(repo, 'lead', 'lead-2', 'clear');
  expect(await watcher.mail('check', 'm1')).toMatchObject({
    code: 1,
    reason: expect.stringContaining('been replaced'),
  });
  expect((await watcher.mail('check', 'm2')).code).toBe(0);
  await next.mail('send', '--to', 'watcher', 'Reset me.');
  await next.hook('SessionEnd', { reason: 'clear' });
  expect(await watcher.mail('check', 'm3')).toMatchObject({ code: 1, reason: expect.stringContaining('has ended') });
});

test("a name in the person's message outranks the environment, for hooks and commands, and an agent's message sets none", async () => {
  const repo = project();
  const agent = new Seated(repo, '', 'one');
  await agent.hook('UserPromptSubmit', { prompt: 'READBACK_SEAT=lead', source: 'schedule_wakeup' });
  await agent.hook('UserPromptSubmit', { prompt: 'What does READBACK_SEAT=lead do?' });
  expect((await mailJson(repo, ['status'])).seats).toEqual([]);
  expect(await agent.hook('UserPromptSubmit', { prompt: 'READBACK_SEAT=Ведущий. Begin.' })).toContain(
    'mailbox is ведущий',
  );
  await mailJson(repo, ['send', '--to', 'ведущий', 'Hello.']);
  agent.env.READBACK_SEAT = 'another';
  expect(await agent.tool()).toContain('> Hello.');
  expect(await agent.mail('ack', 'm1')).toMatchObject({ code: 0 });
});

test('a hand-over about a branch is measured on that branch, whether or not it is checked out', async () => {
  const repo = shop();
  repo.git('checkout', '-b', 'work');
  breakRounding(repo).commit().git('checkout', 'main');
  const [lead] = [await Seated.start(repo, 'lead'), await Seated.start(repo, 'next')];
  const about = (branch) => lead.mail('send', '--to', 'next', '--about', branch, 'All tests pass.');
  expect(await about('main')).toMatchObject({ claims: [{ status: 'supported' }], measuredIn: repo.root });
  expect(await about('work')).toMatchObject({
    claims: [{ status: 'contradicted' }],
    measuredIn: 'the last commit of work',
  });
  const measuredIn = `${tempFolder()}/work`;
  repo.git('worktree', 'add', measuredIn, 'work');
  expect(await about('work')).toMatchObject({ claims: [{ status: 'contradicted' }], measuredIn });
});

test('the recipient of a hand-over is shown which of its claims were measured', async () => {
  const repo = breakRounding(shop());
  const [lead, next] = [await Seated.start(repo, 'lead'), await Seated.start(repo, 'next')];
  await lead.mail('send', '--to', 'next', 'All tests pass. I committed the change. It is much faster.');
  const shown = await next.tool();
  expect(shown).toMatch(/- Contradicted: "All tests pass.*Readback ran `npm test`, and it fails/);
  expect(shown).toMatch(/- (Contradicted|Not confirmed): "I committed/);
  expect(shown).not.toMatch(/- .*faster/);
  expect((await lead.mail('send', '--to', 'next', 'Please run the tests.')).claims).toEqual([]);
});
