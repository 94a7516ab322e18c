import { expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';

test('leaves behind a cache that ignores itself', async () => {
  const repo = Repo.create({ 'readback.yaml': 'tests: test ! -e .pytest_cache\n' }).write({
    'a.py': 'a = 1\n',
    '.pytest_cache/.gitignore': '*\n',
    '.pytest_cache/v/cache/lastfailed': '{}',
  });
  const report = await repo.verify();
  expect(report.verdict).toBe('pass');
  expect(JSON.stringify(report.check.tests.details)).not.toContain('.pytest_cache');
});
