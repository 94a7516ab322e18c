import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesUnder } from '../support/repo.ts';
import { jobFolder, sh } from '../watch/support.ts';
import { SECRET, service } from './support.ts';

test("a target's secret that a job or a probe repeats is in no report and not in the journal", async () => {
  const { yaml, requests } = await service('webhook');
  const folder = jobFolder({ 'readback.yaml': yaml });
  const results = [
    await folder.watch(['job', ...sh('echo "POST $HOOK failed" >&2; exit 1')]),
    await folder.watch(['job', '--probe', 'echo "$HOOK"; false', '--', 'true']),
    await folder.watch([
      'job',
      '--probe',
      `false ${SECRET}`,
      '--output',
      '-',
      '--check',
      `false ${SECRET}`,
      '--',
      'pwd',
    ]),
  ];
  const stored = filesUnder(folder.home).map((file) => readFileSync(file, 'latin1'));
  expect(results.map(({ findings }) => JSON.stringify(findings).includes('[secret]'))).toEqual([true, true, true]);
  expect(JSON.stringify([results, stored, requests.map(({ json }) => json)]).includes(SECRET)).toBe(false);
});
