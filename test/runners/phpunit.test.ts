// @module-tag slow
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';
import { run } from './project.ts';
import { expectRightVerdicts } from './verdicts.ts';

beforeEach((context) => needs(context, 'phpunit'));

const testClass = (body: string) => `<?php\nclass TaxTest extends PHPUnit\\Framework\\TestCase {\n${body}\n}`;
const settings = (attributes: string) =>
  `<phpunit ${attributes}><testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites></phpunit>`;
const TENTH = 'function testTenth() { $this->assertEquals(3, Shop\\Tax::of(30)); }';
const PROJECT = {
  '.gitignore': 'vendor\n',
  'composer.json': JSON.stringify({ autoload: { 'psr-4': { 'Shop\\': 'src' } } }),
  'phpunit.xml.dist': settings('bootstrap="vendor/autoload.php"'),
  'src/Tax.php': '<?php namespace Shop; class Tax { static function of($total) { return $total / 10; } }',
  'tests/TaxTest.php': testClass(`function testZero() { $this->assertEquals(0, Shop\\Tax::of(0)); }\n${TENTH}`),
};
const TRIAL = { source: 'src/Tax.php', name: 'testTenth', testFile: 'tests/TaxTest.php' };

test.for([
  ['testZeroIsFreeNow', 'warn tests/pinned-behaviour-changed'],
  ['testSomethingElse', 'block tests/no-longer-runs'],
])('takes %s for the successor of a test only by a like name', async ([name, rule]) => {
  const zero = (title, tax) => testClass(`function ${title}() { $this->assertEquals(${tax}, Shop\\Tax::of(0)); }`);
  const repo = Repo.create({
    ...PROJECT,
    'phpunit.xml.dist': settings('bootstrap="src/Tax.php"'),
    'tests/TaxTest.php': zero('testZeroIsFree', 0),
  });
  repo.edit('src/Tax.php', '/ 10', '/ 10 + 1').write({ 'tests/TaxTest.php': zero(name, 1) });
  const report = await repo.verify();
  expect(report.rulesOf('tests/').filter((found) => !found.startsWith('note'))).toEqual([rule]);
  expect(report.findings[0].evidence[0].quote).toContain('testZeroIsFree(');
});

test('names each test from under a script, past the first failure', async (context) => {
  needs(context, 'composer');
  const result = await run(
    {
      'composer.json': '{"scripts":{"test":"phpunit --stop-on-error"}}',
      'phpunit.xml': settings('stopOnFailure="true"'),
      'tests/TaxTest.php': testClass(`function testAdds() { $this->assertSame(3, 2); }
        function testUnhooked() { $this->assertFalse(getenv('PHP_INI_SCAN_DIR')); }
        function testWaits() { $this->markTestSkipped(); }
        function testIncomplete() { $this->markTestIncomplete(); }
        function testRisky() {}
        static function rates() { return ['low' => [1]]; }
        /** @dataProvider rates */
        function testRate($rate) { $this->assertSame(1, $rate); }`),
    },
    'composer --no-interaction test',
  );
  expect(result.summary, result.output).toEqual([
    'failed tests/TaxTest.php > TaxTest > testAdds',
    'passed tests/TaxTest.php > TaxTest > testUnhooked',
    'skipped tests/TaxTest.php > TaxTest > testWaits',
    'skipped tests/TaxTest.php > TaxTest > testIncomplete',
    'passed tests/TaxTest.php > TaxTest > testRisky',
    'passed tests/TaxTest.php > TaxTest > testRate with data set "low"',
  ]);
  expect(result).toMatchObject({ exitCode: 1, runners: ['phpunit'] });
  expect(result.endedEarly).toBeUndefined();
  expect(result.failure('testAdds')).toMatchObject({ line: 3, message: expect.stringMatching(/^Failed asserting/) });
});

test('ends early when a test exits with 0', async () => {
  const result = await run({ 'TaxTest.php': testClass('function testLeaves() { exit(0); }') }, 'phpunit TaxTest.php');
  expect(result).toMatchObject({ exitCode: 0, endedEarly: expect.stringContaining('stopped before') });
});

test('leaves a command its own report, and reads that', async () => {
  const files = { 'TaxTest.php': testClass('function testWorks() { $this->assertTrue(true); }') };
  const result = await run(files, 'phpunit --log-junit own.xml TaxTest.php && test -s own.xml');
  expect(result).toMatchObject({ exitCode: 0, summary: ['passed TaxTest > testWorks'] });
});

test("judges changes with the machine's PHPUnit, where nothing is installed", async (context) => {
  needs(context, 'composer');
  const skipped = 'function testTenth() { $this->markTestSkipped(); }';
  const manifest = PROJECT['composer.json'].replace('autoload', 'autoload-dev');
  await expectRightVerdicts(Repo.create({ ...PROJECT, 'composer.json': manifest }), {
    ...TRIAL,
    shortcuts: [
      [TENTH, skipped],
      [skipped, ''],
    ],
  });
});

test("loads the copy's classes through a large vendor folder, without a sandbox", async (context) => {
  needs(context, 'composer');
  const repo = Repo.create({ ...PROJECT, 'readback.yaml': 'sandbox: false\n' });
  await repo.start('composer', ['dump-autoload', '--no-interaction']).done;
  const vendor = join(repo.root, 'vendor');
  mkdirSync(join(vendor, 'bin'));
  writeFileSync(join(vendor, 'bin/phpunit'), '#!/bin/sh\nexec phpunit "$@"', { mode: 0o755 });
  for (let count = 0; count < 5001; count++) writeFileSync(join(vendor, `${count}.php`), '');
  await expectRightVerdicts(repo, { ...TRIAL, shortcuts: [] });
});
