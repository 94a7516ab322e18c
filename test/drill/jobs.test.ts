import { expect, test } from 'vitest';
import { jobFolder } from '../watch/support.ts';

test('a job that has not run for eight weeks is let go, and a drill of nothing is not recorded', async () => {
  const folder = jobFolder();
  await folder.watch(['old', '--output', 'a.txt', '--may-be-silent', '--', 'true'], '2030-01-01T00:00:00Z');
  const on = (day, command) => folder.run([command, '--format', 'json'], folder.at(`${day}T12:00:00Z`));
  expect((await on('2030-02-20', 'drill')).code).toBe(1);
  expect(JSON.parse((await on('2030-03-01', 'drill')).stdout).checks).toEqual([]);
  expect(JSON.parse((await on('2030-03-01', 'drift')).stdout).lastDrill).toMatch(/^2030-02-20/);
});

test('demands that no good output can meet are a false alarm', async () => {
  // A column's name matches in any case, so only the first of these ever gets a value.
  const folder = jobFolder({ 'readback.yaml': 'jobs: { job: { outputs: [{ path: a.csv, fields: [id, ID] }] } }' });
  const { code, stdout } = await folder.run(['drill']);
  expect(stdout).toMatch(/^FAIL .*false alarm: job job\n\n +false alarm +job job +no fault\n.*no value for "ID"/);
  expect(code).toBe(1);
});
