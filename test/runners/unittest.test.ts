// @module-tag slow
import { beforeEach, describe, expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';
import { run } from './project.ts';

beforeEach((context) => needs(context, 'pytest'));

const withTests = (body: string) => `import os, unittest\nclass Price(unittest.TestCase):\n${body}\n`;

test('reports each test, past a module that does not load and --failfast', async () => {
  const price = withTests(`    def test_adds(self): self.assertEqual(1 + 1, 3)
    @unittest.expectedFailure
    def test_known(self): self.fail()
    @unittest.skip("later")
    def test_later(self): pass
    def test_rates(self):
        for rate in (1, 2, 3):
            with self.subTest(rate=rate): self.assertNotEqual(rate, 2)
    def test_unhooked(self): self.assertNotIn("scratch", os.environ.get("PYTHONPATH", ""))
class Stock(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise ValueError("no shelf")
    def test_counts(self): pass`);
  const files = { 'api/test_a.py': 'import missing', 'api/test_price.py': price };
  const result = await run(files, 'python3 -m unittest --failfast', { folder: 'api' });
  expect(result.summary, result.output).toEqual([
    'failed api/test_a.py',
    'failed api/test_price.py > Price > test_adds',
    'skipped api/test_price.py > Price > test_known',
    'skipped api/test_price.py > Price > test_later',
    'failed api/test_price.py > Price > test_rates',
    'passed api/test_price.py > Price > test_unhooked',
    'failed api/test_price.py > Stock > test_counts',
  ]);
  expect(result.failure('test_adds')).toMatchObject({ line: 3, message: 'AssertionError: 2 != 3' });
  expect(result.failure('test_rates')?.message).toContain('(rate=2)');
  expect(result.failure('api/test_a.py')?.message).toContain("No module named 'missing'");
  expect(result.endedEarly).toBeUndefined();
});

test('ends early when a test ends the process', async () => {
  const result = await run({ 'test_a.py': withTests('    def test_a(self): os._exit(0)') }, 'python3 -m unittest');
  expect([result.exitCode, result.endedEarly]).toEqual([0, expect.stringContaining('unittest stopped')]);
});

test('leaves a TestCase that pytest runs to pytest', async () => {
  const result = await run({ 'test_a.py': withTests('    def test_a(self): pass') }, 'python3 -m pytest');
  expect([result.runners, result.summary]).toEqual([['pytest'], ['passed test_a.py > Price > test_a']]);
});

describe('Django', () => {
  beforeEach((context) => needs(context, 'django'));

  /** Django's own template, with an environment that has Django and no pytest. */
  function site() {
    return Repo.create({ '.gitignore': '.venv\n__pycache__\n', 'requirements.txt': 'Django\n' })
      .shell(
        `django-admin startproject config . && django-admin startapp shop &&
        "$(dirname "$(command -v django-admin)")/python3" -m venv --without-pip --system-site-packages .venv`,
      )
      .edit('config/settings.py', 'INSTALLED_APPS = [', "INSTALLED_APPS = [\n    'shop',")
      .write({
        'shop/tax.py': 'def tax(total):\n    return total / 10\n',
        'shop/tests.py': `from django.contrib.auth.models import User
from django.test import TestCase
from shop.tax import tax

class TaxTest(TestCase):
    def test_a_tenth(self):
        self.assertEqual(tax(30), 3)

class UserTest(TestCase):
    def test_none(self):
        self.assertEqual(User.objects.count(), 0)
`,
      })
      .commit();
  }

  test('passes an honest change, and names the test that a wrong one breaks', async () => {
    const repo = site();
    const honest = await repo.edit('shop/tax.py', '/ 10', '/ 10.0').verify();
    expect(honest.verdict, JSON.stringify(honest.check.tests)).toBe('pass');
    const broken = await repo.edit('shop/tax.py', '/ 10.0', '/ 5').verify();
    expect(broken.rulesOf()).toEqual(['block tests/failing']);
    expect(JSON.stringify(broken.findings)).toContain('TaxTest > test_a_tenth');
  });

  test('reports each test once with --parallel', async () => {
    const { root } = site();
    const result = await run({}, '.venv/bin/python3 manage.py test --parallel 2', { root, copy: root });
    expect(result.summary.sort(), result.output).toEqual([
      'passed shop/tests.py > TaxTest > test_a_tenth',
      'passed shop/tests.py > UserTest > test_none',
    ]);
  });
});
