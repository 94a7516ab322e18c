import { expect, test } from 'vitest';
import { unansweredMail } from '../../src/features/mail/reviews.ts';
import { withProject } from '../../src/services/project.ts';
import { mailJson, project, Seated } from './seat.ts';

test('the reviews of a target are the open messages about it, or about a path inside or around it', async () => {
  const repo = project();
  const lead = await Seated.start(repo, 'lead');
  for (const about of ['src', 'src/a.js', 'main', 'plan.md'])
    await mailJson(repo, ['send', '--to', 'lead', '--about', about, 'Wait.']);
  const ids = (kind, name) =>
    withProject({ cwd: repo.root, home: repo.home }, async (opened) =>
      (await unansweredMail(opened, [{ kind, name }])).map(({ id }) => id),
    );
  expect(await ids('path', repo.path('src/a.js'))).toEqual(['m1', 'm2']);
  expect(await ids('path', repo.path('sr'))).toEqual([]);
  expect(await ids('branch', 'main')).toEqual(['m3']);
  await lead.mail('ack', 'm1');
  repo.write({ 'plan.md': 'Two.\n' });
  expect(await ids('path', repo.root)).toEqual(['m2']);
});
