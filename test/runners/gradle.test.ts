// @module-tag slow
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { Repo, tempFolder } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';
import { TEST_FILE, testClass } from './maven-project.ts';

beforeEach((context) => needs(context, 'gradle'));

// Without the optimising compiler, each start of Gradle takes a third of the time.
const QUICK = '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC';
const BUILD = `subprojects {
  apply plugin: 'java'
  repositories { mavenCentral() }
  dependencies {
    testImplementation 'org.junit.jupiter:junit-jupiter:5.10.2'
    testRuntimeOnly 'org.junit.platform:junit-platform-launcher:1.10.2'
  }
  test { useJUnitPlatform(); failFast = true }
}
project(':api') { dependencies { implementation project(':core') } }`;
const TAX = 'core/src/main/java/shop/Tax.java';

test("runs every module offline from the person's caches, whatever their own build left", async (context) => {
  needs(context, 'bubblewrap');
  const home = tempFolder();
  const env = { GRADLE_USER_HOME: home, JAVA_TOOL_OPTIONS: QUICK };
  const repo = Repo.create({
    '.gitignore': '.gradle\nbuild\n',
    'readback.yaml': 'tests: gradle test\n',
    'gradle.properties': 'org.gradle.caching=true\n',
    'settings.gradle': "include 'core', 'api', 'web'",
    'build.gradle': BUILD,
    [TAX]: 'package shop; public class Tax { public static int of(int total) { return total / 10; } }',
    [`core/${TEST_FILE}`]: testClass('@Test void old() { Assertions.fail(); } @Test void works() {}'),
    [`api/${TEST_FILE}`]: testClass('@Test void aTenth() { Assertions.assertEquals(3, Tax.of(30)); }'),
    [`web/${TEST_FILE}`]: testClass('@Test void shows() {}'),
    'web/src/main/java/Page.java': 'class Page { int size = 1; }',
  });
  const own = await repo.start('gradle', ['--no-daemon', '--continue', 'test'], { env }).done;
  expect(own.stderr).toContain('There were failing tests');
  const daemons = () => readdirSync(join(home, 'daemon'), { recursive: true });
  const before = daemons();

  const report = await repo
    .edit(TAX, '/ 10', '/ 5')
    .edit('web/src/main/java/Page.java', '1', 'none')
    .verify([], { env });
  expect(report.findings.map(({ severity, rule, message }) => `${severity} ${rule} ${message}`).sort()).toEqual([
    expect.stringMatching(/^block tests\/failing .*Page\.java/),
    expect.stringMatching(/^block tests\/failing .*aTenth/),
    expect.stringMatching(/^warn tests\/already-failing .*old/),
  ]);
  expect(report.check.tests.summary).toContain('1 passed, 3 failed');
  const part = await repo
    .shell('git checkout -q .')
    .edit('web/src/main/java/Page.java', '1', '2')
    .verify(['--affected'], { env });
  expect(part.check.tests.summary).toContain('1 of 3 modules tested, 1 passed');
  expect(daemons()).toEqual(before);
});
