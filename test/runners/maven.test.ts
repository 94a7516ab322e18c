import { beforeEach, expect, test } from 'vitest';
import { installCommand } from '../../src/adapters/runners/detect.ts';
import { needs } from '../support/toolchains.ts';
import { run } from './project.ts';
import { treeOf } from './tree.ts';

beforeEach((context) => needs(context, 'maven'));

const coordinates = (name: string) => `<groupId>shop</groupId><artifactId>${name}</artifactId><version>1</version>`;
const plugin = (name: string, version: string) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
const pom = (body: string) => `<project><modelVersion>4.0.0</modelVersion>${body}</project>`;
const rootPom = (extra = '') =>
  pom(`${coordinates('root')}${extra}
    <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
    <dependencies><dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.10.2</version></dependency></dependencies>
    <build><plugins>${plugin('surefire', '3.2.5')}${plugin('compiler', '3.13.0')}${plugin('resources', '3.3.1')}</plugins></build>`);
const modulePom = (name: string, extra = '') =>
  pom(`<parent>${coordinates('root')}</parent><artifactId>${name}</artifactId>${extra}`);
const testClass = (body: string) => `package shop; import org.junit.jupiter.api.*;\nclass PriceTest {\n${body} }`;
const TEST_FILE = 'src/test/java/shop/PriceTest.java';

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
