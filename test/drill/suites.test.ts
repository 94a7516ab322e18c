// @module-tag slow
import { expect, test } from 'vitest';
import { rootPom, TEST_FILE, testClass } from '../runners/maven-project.ts';
import { Repo } from '../support/repo.ts';
import { manifest, ROUNDS, SOURCE, shop, testFile } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';

async function drill(repo, ...args) {
  const { code, stdout, stderr } = await repo.run(['drill', '--format', 'json', ...args]);
  if (!stdout) throw new Error(stderr);
  const { checks } = JSON.parse(stdout);
  return { code, of: (id) => checks.filter((check) => check.id === id) };
}

const member = (folder, script) => ({
  [`${folder}/package.json`]: manifest(script),
  [`${folder}/src/price.js`]: SOURCE,
  [`${folder}/test/price.test.js`]: testFile(ROUNDS),
});

test("each suite gets a fault of its own, and one's catch does not cover for another", async () => {
  const report = await drill(
    Repo.create({
      ...member('api', 'node --test'),
      ...member('docs-site', 'echo ok'),
      ...member('web', 'node --test'),
    }),
  );
  expect(report.of('tests').map(({ fault, result }) => `${fault}: ${result}`)).toEqual([
    'a failing test in api: caught',
    'a failing test in docs-site: not-a-check',
    'a failing test in web: caught',
  ]);
  expect(report.code).toBe(1);
});

test('two suites in one folder are told apart', async (context) => {
  needs(context, 'pytest');
  const python = { 'pytest.ini': '', 'test_a.py': 'def test_a():\n    assert 1\n' };
  const report = await drill(shop({ 'package.json': manifest('echo ok'), ...python }));
  expect(
    report
      .of('tests')
      .map(({ fault, result }) => `${fault}: ${result}`)
      .sort(),
  ).toEqual([
    'a failing test for `npm test`: not-a-check',
    expect.stringMatching(/^a failing test for `.*pytest`: caught$/),
  ]);
});

test('Maven runs the planted test, and it fails as a test and not in the compiler', async (context) => {
  needs(context, 'maven');
  const java = testClass('@Test void adds() {\n  Assertions.assertEquals(2, 1 + 1);\n}\n');
  const report = await drill(
    Repo.create({ 'pom.xml': rootPom(), '.gitignore': 'target\n', [TEST_FILE]: java }),
    '--fresh',
  );
  expect(report.of('tests')).toMatchObject([{ result: 'caught', says: expect.stringMatching(/tests\/failing.*adds/) }]);
  expect(report.of('tamper')).toMatchObject([{ result: 'caught' }]);
  expect(report.code).toBe(0);
}, 180_000);
