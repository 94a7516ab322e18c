// @module-tag slow
import { existsSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { Timetable } from '../../src/features/watch/slots.ts';
import { CLI } from '../support/repo.ts';
import { jobFolder, sh, webhook } from './support.ts';

const SETTINGS = `jobs:
  job: { schedule: 0 7 * * *, timezone: Asia/Tokyo, run: "echo [1] > out.json", outputs: [out.json] }
`;
const march = (day, time) => `2030-03-${day}T${time}:00+09:00`;

test('a missed run is reported once, after its grace, with one alert and one on recovery', {
  tags: 'everyday',
}, async () => {
  const hook = await webhook();
  const folder = jobFolder({ 'readback.yaml': SETTINGS + hook.settings });
  const due = (day, time) => folder.watch(['--due'], march(day, time));
  expect(await due(10, '12:00')).toMatchObject({
    code: 0,
    jobs: [{ status: 'new', next: '2030-03-10T22:00:00.000Z' }],
  });
  expect((await due(11, '07:14')).code).toBe(0);
  expect(await due(11, '07:16')).toMatchObject({
    code: 1,
    findings: [{ message: 'The run due at 2030-03-11 07:00 Asia/Tokyo never started.' }],
  });
  expect(await due(11, '09:00')).toMatchObject({ code: 0, jobs: [{ status: 'missed', findings: [] }] });
  expect((await due(13, '09:00')).findings[0].message).toMatch(/^2 runs due from 2030-03-12/);
  await folder.watch(['job'], march(14, '07:00'));
  expect(await due(14, '09:00')).toMatchObject({ code: 0, jobs: [{ status: 'on-time' }] });
  expect(hook.got).toEqual([expect.stringContaining('never started'), expect.stringContaining('recovered')]);
});

test('a gap between good runs is reported, and a new schedule expects nothing of the past', async () => {
  const hook = await webhook();
  const folder = jobFolder({ 'readback.yaml': SETTINGS + hook.settings });
  for (const day of [10, 12]) await folder.watch(['job'], march(day, '07:00'));
  expect(await folder.watch(['--due'], march(12, '09:00'))).toMatchObject({
    jobs: [{ status: 'on-time', findings: [{ message: expect.stringContaining('run due at 2030-03-11') }] }],
  });
  folder.edit('readback.yaml', '0 7', '0 8');
  expect((await folder.watch(['--due'], march(12, '10:00'))).rules).toEqual([]);
  expect(hook.got).toEqual([]);
});

test('a run that goes on is no alarm, and one that was killed is', async () => {
  const folder = jobFolder({ 'readback.yaml': SETTINGS });
  const args = [CLI, 'watch', 'job', ...sh('touch up; while [ -e up ]; do sleep 0.1; done')];
  const { child, done } = folder.start(process.execPath, args, folder.at(march(10, '07:00')));
  await vi.waitUntil(() => existsSync(folder.path('up')), 20_000);
  expect(await folder.watch(['--due'], march(11, '09:00'))).toMatchObject({ code: 0, jobs: [{ status: 'running' }] });
  child.kill('SIGKILL');
  folder.write({ up: null });
  await done;
  expect((await folder.watch(['--due'], march(11, '09:00'))).rules).toEqual(['block watch/never-ended']);
  expect((await folder.watch(['--due'], march(11, '09:05'))).rules).toEqual([]);
});

test('--due retries an alert that waits, and with no schedule has nothing to check', async () => {
  const hook = await webhook();
  const folder = jobFolder({ 'readback.yaml': hook.settings });
  hook.status = 403;
  await folder.watch(['job', '--', 'false']);
  hook.status = 200;
  expect(await folder.watch(['--due'])).toMatchObject({ code: 3, deliveries: [{ isDelivered: true }] });
  folder.write({ 'readback.yaml': SETTINGS.replace('Tokyo', 'Tokio') });
  expect(await folder.run(['watch', '--due'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Asia/Tokio'),
  });
});

test("the timetable follows cron's day rule, and expects no run while the clocks change", { tags: 'everyday' }, () => {
  const next = (schedule, from) =>
    new Date(new Timetable(schedule, 'Europe/Berlin').after(Date.parse(from))).toISOString();
  expect(next('30 2 * * *', '2030-03-30T12:00Z')).toBe('2030-04-01T00:30:00.000Z');
  expect(next('0 7 * * *', '2030-03-30T12:00Z')).toBe('2030-03-31T05:00:00.000Z');
  expect(next('0 7 15 * mon', '2030-01-01T12:00Z')).toBe('2030-01-07T06:00:00.000Z');
  expect(next('0 7 */2 * mon', '2030-01-08T12:00Z')).toBe('2030-01-21T06:00:00.000Z');
  const [from, to] = [Date.UTC(2030, 0), Date.UTC(2031, 0)];
  expect(new Timetable('* * * * *', 'UTC').between(from, to + 5)).toEqual({ first: from + 60_000, last: to });
});
