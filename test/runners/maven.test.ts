// @module-tag slow
import { beforeEach, expect, test } from 'vitest';
import { installCommand } from '../../src/tools/detection/detect.ts';
import { Repo } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';
import { coordinates, modulePom, rootPom, TEST_FILE, testClass } from './maven-project.ts';
import { run } from './project.ts';
import { treeOf } from './tree.ts';

beforeEach((context) => needs(context, 'maven'));

test('after the install command, runs every module offline, even past a failure', async () => {
  const files = {
    'pom.xml': rootPom('<packaging>pom</packaging><modules><module>a</module><module>b</module></modules>'),
    'a/pom.xml': modulePom('a'),
    [`a/${TEST_FILE}`]: testClass(`@Test void adds() { Assertions.assertEquals(2, 3); }
      @Nested class Later { @Test @Disabled void waits() {} }`),
    'b/pom.xml': modulePom('b', `<dependencies><dependency>${coordinates('a')}</dependency></dependencies>`),
    [`b/${TEST_FILE}`]: testClass('@Test void works() {}'),
  };
  const installed = await run(files, String(await installCommand(treeOf(files), '', process.env)));
  expect(installed.exitCode, installed.output).toBe(0);

  const result = await run(files, 'mvn test', { offline: true });
  expect(result.summary.toSorted(), result.output).toEqual([
    'failed a:shop.PriceTest > adds',
    'passed b:shop.PriceTest > works',
    'skipped a:shop.PriceTest > Later > waits',
  ]);
  expect(result).toMatchObject({ exitCode: 1, runners: ['maven'] });
  expect(result.endedEarly).toBeUndefined();
  expect(result.failure('adds')).toMatchObject({
    file: `a/${TEST_FILE}`,
    line: 3,
    message: 'org.opentest4j.AssertionFailedError: expected: <2> but was: <3>',
  });
});

test('--affected tests the modules that depend on an edited one', async () => {
  const modules = ['a', 'b', 'c'].map((name) => `<module>${name}</module>`).join('');
  const repo = Repo.create({
    '.gitignore': 'target\n',
    'pom.xml': rootPom(`<packaging>pom</packaging><modules>${modules}</modules>`),
    'a/pom.xml': modulePom('a'),
    'a/src/main/java/shop/Tax.java': 'package shop; public class Tax { public static int rate() { return 1; } }',
    [`a/${TEST_FILE}`]: testClass('@Test void works() {}'),
    'b/pom.xml': modulePom('b', `<dependencies><dependency>${coordinates('a')}</dependency></dependencies>`),
    [`b/${TEST_FILE}`]: testClass('@Test void rates() { Assertions.assertEquals(1, Tax.rate()); }'),
    'c/pom.xml': modulePom('c'),
    [`c/${TEST_FILE}`]: testClass('@Test void works() {}'),
  });
  const report = await repo.edit('a/src/main/java/shop/Tax.java', 'return 1', 'return 2').verify(['--affected']);
  expect([report.verdict, report.check.tests.summary]).toEqual([
    'block',
    expect.stringContaining('2 of 3 modules tested, 1 passed, 1 failed'),
  ]);
});

test('ends early when a test exits with 0', async () => {
  const result = await run(
    { 'pom.xml': rootPom(), [TEST_FILE]: testClass('@Test void leaves() { System.exit(0); }') },
    'mvn -q test',
  );
  expect(result, result.output).toMatchObject({ exitCode: 1, endedEarly: expect.stringContaining('stopped before') });
});

test('fails a source that does not compile', async () => {
  const result = await run({ 'pom.xml': rootPom(), [TEST_FILE]: testClass('void a() { missing(); }') }, 'mvn -q test');
  expect(result.tests, result.output).toMatchObject([
    { file: TEST_FILE, line: 3, title: [], status: 'failed', message: 'cannot find symbol' },
  ]);
});

test('fails a module that cannot be built, beside the results of the others', async () => {
  const result = await run(
    {
      'pom.xml': rootPom('<packaging>pom</packaging><modules><module>a</module><module>b</module></modules>'),
      'a/pom.xml': modulePom('a'),
      [`a/${TEST_FILE}`]: testClass('@Test void adds() { Assertions.fail(); }'),
      'b/pom.xml': modulePom('b', `<dependencies><dependency>${coordinates('absent')}</dependency></dependencies>`),
    },
    'mvn test',
    { offline: true },
  );
  expect(result.summary, result.output).toEqual(['failed a:shop.PriceTest > adds', 'failed module b']);
  expect(result.failure('module b')?.message).toContain('shop:absent');
});
