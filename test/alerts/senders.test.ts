import { expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { jobFolder } from '../watch/support.ts';
import { service } from './support.ts';

const titlesOf = (requests) => requests.map(({ json }) => json.title);

test('runs side by side raise one alert, and send it once', async () => {
  const { yaml, requests } = await service('webhook', [{ delay: 1000 }]);
  const folder = jobFolder({ 'readback.yaml': yaml });
  // Each job waits for the others, so that they all end at the same moment.
  const job = 'touch "began-$$"; until [ "$(ls began-* | wc -l)" -ge 3 ]; do sleep 0.02; done; exit 1';
  const runs = await Promise.all([1, 2, 3].map(() => folder.watch(['job', '--', 'sh', '-c', job])));
  expect(runs.map(({ code }) => code)).toEqual([1, 1, 1]);
  expect(titlesOf(requests)).toEqual(['The job "job" broke']);
  expect(runs.flatMap(({ deliveries }) => deliveries).filter(({ isDelivered }) => !isDelivered)).toEqual([]);
});

test('the digest goes where the alerts go: to the targets on the disk, from a subfolder too', async () => {
  const { yaml, requests } = await service('webhook');
  const repo = Repo.create({ 'sub/a.txt': 'a' }).write({ 'readback.yaml': yaml });
  await repo.run(['watch', 'job', '--', 'false']);
  expect(await repo.run(['-C', 'sub', 'drift', '--send'])).toMatchObject({ code: 0, stderr: '' });
  expect(titlesOf(requests)).toEqual(['The job "job" broke', expect.stringContaining('Readback')]);
});
