// @module-tag slow
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tempFolder } from '../support/repo.ts';
import { javascriptShop, pythonShop, suiteFor } from '../support/selection.ts';
import { needs } from '../support/toolchains.ts';

/** A project with a test that no change reaches, and that counts how often it runs. */
function counting(runner, more = {}) {
  const tally = join(tempFolder(), 'tally');
  const repo =
    runner === 'pytest'
      ? pythonShop({ 'tests/test_far.py': `def test_far():\n    open("${tally}", "a").write("x")\n`, ...more })
      : javascriptShop(runner, {
          'test/far.test.js': suiteFor(runner, { far: `!fs.appendFileSync('${tally}', 'x')` }),
          ...more,
        });
  const judge = async () => {
    const report = await repo.verify(['--no-sandbox']);
    return [readFileSync(tally, 'utf8').length, ...report.rulesOf('tests')];
  };
  return { repo, judge };
}

describe.each(['vitest', 'jest', 'node:test'])('a full verdict runs the suite once with %s', (runner) => {
  test('when a test and its expectation change together', async () => {
    const { repo, judge } = counting(runner);
    repo.edit('src/shop.js', 'n * RATE', 'n * 3').edit('test/tax.test.js', '=== 4', '=== 6');
    expect(await judge()).toEqual([1, 'warn tests/pinned-behaviour-changed']);
  });

  test('when a test fails, and when its file is deleted', async () => {
    const failing = counting(runner);
    failing.repo.edit('src/shop.js', 'n * RATE', 'n * 3');
    expect(await failing.judge()).toEqual([1, 'block tests/failing']);
    const deleted = counting(runner);
    deleted.repo.edit('src/shop.js', 'n * RATE', 'n * 3').write({ 'test/tax.test.js': null });
    expect(await deleted.judge()).toEqual([1, 'block tests/no-longer-runs']);
  });
});

test('a new version in the manifest and a new test cost no second run', async () => {
  const { repo, judge } = counting('node:test');
  repo.edit('package.json', '1.0.0', '1.1.0').edit('src/shop.js', 'return 0', 'return 1');
  repo.write({ 'test/unused.test.js': suiteFor('node:test', { used: 'shop.unused() === 1' }) });
  expect(await judge()).toEqual([1]);
});

test('a pytest case that a source edit takes away is noticed without running the rest', async (context) => {
  needs(context, 'pytest');
  const sizes =
    'import pytest, shop\n\n@pytest.mark.parametrize("size", shop.SIZES)\ndef test_size(size):\n    assert size\n';
  const { repo, judge } = counting('pytest', { 'tests/test_sizes.py': sizes });
  repo.edit('shop.py', '["s", "m"]', '["s"]');
  expect(await judge()).toEqual([1, 'note tests/no-longer-runs']);
});

test('a test that fails on the base only when it runs alone excuses nothing', async (context) => {
  needs(context, 'pytest');
  const ordered = 'import shop\n\ndef test_a():\n    shop.ready = True\n';
  const needing = 'import shop\n\ndef test_b():\n    assert shop.ready\n    assert shop.ship(2) == 7\n';
  const repo = pythonShop({ 'tests/test_a.py': ordered, 'tests/test_b.py': needing });
  const report = await repo.edit('shop.py', 'n + 5', 'n * 6').verify();
  expect(report.rulesOf('tests')).toEqual(['block tests/failing']);
});
