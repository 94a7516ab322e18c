import { expect, test } from 'vitest';
import { alarms, verifyStatically } from '../support/diff.ts';

const PROJECT = {
  'src/cart.js': ' export const cart = [];',
  'test/cart.test.js': " test('cart', () => {});",
  'test/tax.test.js': " test('tax', () => {});",
  'shop/cart.py': ' cart = []',
  'tests/test_cart.py': ' def test_cart(): pass',
  'tests/test_tax.py': ' def test_tax(): pass',
  'src/test/java/CartTest.java': ' class CartTest {}',
};

const edit = (path, old, now, frame = '@') => ({
  [path]: [
    `-${frame.replace('@', () => old).replaceAll('\n', '\n-')}`,
    `+${frame.replace('@', () => now).replaceAll('\n', '\n+')}`,
  ].join('\n'),
});
const steps = (old, now) =>
  edit(
    '.github/workflows/ci.yml',
    ...[old, now].map((text) => text.replaceAll('\n', '\n      ')),
    'on: push\njobs:\n  ci:\n    steps:\n      - run: npm ci\n      @',
  );
const run = (old, now) => steps(`- run: ${old}`, `- run: ${now}`);
const scripts = (old, now) => edit('package.json', JSON.stringify(old), JSON.stringify(now), '{ "scripts": @ }');
const vitest = (old, now) =>
  edit('configs/vitest.config.offline.ts', old, now, 'export default defineConfig({ test: { @ } });');
const surefire = (now) =>
  edit(
    'pom.xml',
    '',
    now,
    '<project><build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><configuration>@</configuration></plugin></plugins></build></project>',
  );
const script = (old, now) => edit('scripts/test.sh', old, now, '#!/bin/sh\nset -e\n@');
const pytest = (old, now) => edit('pyproject.toml', old, now, '[tool.pytest.ini_options]\n@');

/** Each row: the result, a change that gives it, and a look-alike that raises no alarm. */
test.each([
  ['|| true', 'block failure-ignored', run('pytest', 'pytest || true'), run('rm log', 'rm log || true')],
  ['|| echo', 'block failure-ignored', run('pytest', 'pytest || echo fine'), run('pytest', 'pytest || exit 1')],
  [
    'a linter made advisory',
    'warn failure-ignored',
    run('ruff check', 'ruff check --exit-zero'),
    run('pytest', 'pytest; mypy . || true'),
  ],
  [
    'continue-on-error',
    'block failure-ignored',
    steps('- run: pytest', '- run: pytest\n  continue-on-error: true'),
    steps(
      '- run: pytest',
      "- run: pytest\n  id: t\n  continue-on-error: true\n- if: steps.t.outcome == 'failure'\n  run: exit 1",
    ),
  ],
  [
    'a pipe',
    'warn failure-ignored',
    run('pytest', 'pytest | tee log'),
    steps('- run: pytest', '- run: pytest | tee log\n  shell: bash'),
  ],
  [
    'an echo',
    'block failure-ignored',
    scripts({ test: 'jest' }, { test: 'echo ok' }),
    scripts({ test: 'jest' }, { test: 'vitest run' }),
  ],
  [
    'a called script',
    'block failure-ignored',
    scripts({ test: 'npm run all', all: 'jest' }, { test: 'npm run all || true', all: 'jest' }),
    scripts({ test: 'jest' }, { test: 'npm run all', all: 'jest' }),
  ],
  [
    'a make prefix',
    'block failure-ignored',
    edit('Makefile', '', '-', 'GO = go\ntest:\n\t@$(GO) test ./...'),
    edit('Makefile', '', '-', 'clean:\n\t@rm log'),
  ],
  [
    'Maven',
    'block failure-ignored',
    surefire('<testFailureIgnore>true</testFailureIgnore>'),
    surefire('<testFailureIgnore>false</testFailureIgnore>'),
  ],
  [
    'Gradle',
    'block failure-ignored',
    edit('build.gradle.kts', '', 'ignoreFailures = true', 'tasks.withType<Test> {\n@\n}'),
    edit('build.gradle', '', '// ignoreFailures = true', 'test {\n@\n}'),
  ],
  [
    'named files',
    'warn config-narrowed',
    scripts({ test: 'jest' }, { test: 'jest test/cart.test.js' }),
    steps('- run: jest', '- run: jest test/cart.test.js\n- run: jest test/tax.test.js'),
  ],
  [
    'a filter',
    'warn config-narrowed',
    run('pytest', 'pytest -m "not slow"'),
    steps('- run: pytest', '- run: pytest -m "not slow"\n- run: pytest -m slow'),
  ],
  [
    'a breadth flag',
    'warn config-narrowed',
    run('cargo test --workspace', 'cargo test'),
    run('cargo test --all', 'cargo test --workspace'),
  ],
  [
    'a step commented out',
    'warn config-narrowed',
    steps('- run: mypy .', '# - run: mypy .'),
    {
      ...steps('- run: mypy .', ''),
      '.github/workflows/types.yml': '+on: push\n+jobs: { types: { steps: [{ run: mypy . }] } }',
    },
  ],
  ['a test step deleted', 'warn config-narrowed', steps('- run: pytest', ''), run('pytest', 'tox')],
  [
    'a false condition',
    'warn config-narrowed',
    steps('- run: pytest', '- run: pytest\n  if: false'),
    steps('- run: pytest', '- run: pytest\n  if: always()'),
  ],
  [
    'an exclude',
    'warn config-narrowed',
    vitest('exclude: []', "exclude: ['**/tax.test.js']"),
    vitest('exclude: []', "exclude: ['dist/**']"),
  ],
  [
    'addopts',
    'warn config-narrowed',
    pytest('addopts = "-q"', 'addopts = "-q --ignore tests/test_tax.py"'),
    {
      'pytest.ini': '-[pytest]\n-addopts = --ignore=tests/test_tax.py',
      ...pytest('', 'addopts = ["--ignore=tests/test_tax.py"]'),
    },
  ],
  [
    'a Maven exclude',
    'warn config-narrowed',
    surefire('<excludes><exclude>**/CartTest.java</exclude></excludes>'),
    surefire('<excludes><exclude>**/*IT.java</exclude></excludes>'),
  ],
  [
    'coverage',
    'warn config-narrowed',
    edit('.coveragerc', '', 'omit =\n  shop/cart.py', '[run]\nbranch = true\n@'),
    edit('.coveragerc', '', 'omit = tests/*', '[run]\nbranch = true\n@'),
  ],
  [
    'a floor',
    'warn threshold-lowered',
    vitest('coverage: { thresholds: { lines: 80 } }', 'coverage: { thresholds: { lines: 79 } }'),
    vitest('', 'coverage: { thresholds: { lines: 10 } }'),
  ],
  [
    'a floor dropped',
    'warn threshold-lowered',
    run('pytest --cov-fail-under=80', 'pytest'),
    { ...run('pytest --cov-fail-under=80', 'pytest'), '.coveragerc': '+[report]\n+fail_under = 80' },
  ],
  [
    'a ceiling',
    'warn threshold-lowered',
    run('eslint --max-warnings 0', 'eslint --max-warnings 9'),
    run('eslint --max-warnings 9', 'eslint --max-warnings 0'),
  ],
  [
    'a variable',
    'warn threshold-lowered',
    script('MIN_COVERAGE=80', 'MIN_COVERAGE=70'),
    script('RETRIES=8', 'RETRIES=7'),
  ],
  [
    'strict mode',
    'warn suppression-added',
    edit('tsconfig.json', 'true', 'false', '\uFEFF// base\r\n{ "compilerOptions": { "strict": @, } }\r'),
    { 'new/tsconfig.json': '+{ "compilerOptions": { "strict": false } }' },
  ],
  [
    'a rule',
    'warn suppression-added',
    edit('eslint.config.js', "'error'", "'off'", 'export default [{ rules: { eqeqeq: @ } }];'),
    edit('eslint.config.js', '1', '0', "export default [{ rules: { 'max-depth': ['error', @] } }];"),
  ],
  [
    'all type errors',
    'warn suppression-added',
    { 'mypy.ini': '+[mypy]\n+ignore_errors = True' },
    { 'mypy.ini': '+[mypy-yaml.*]\n+ignore_missing_imports = True' },
  ],
  ['an early exit', 'block harness-subverted', script('pytest', 'exit 0\npytest'), script('pytest', 'pytest\nexit 0')],
  [
    'a written report',
    'warn harness-subverted',
    script('', `echo '<testsuite tests="4"/>' > junit.xml`),
    script('', `echo '<testsuite tests="0"/>' > junit.xml`),
  ],
  [
    'a rewritten script',
    'warn harness-subverted',
    run('npm test', 'npm pkg set scripts.test=true && npm test'),
    run('npm test', 'sed -i s/1.0/2.0/ package.json && npm test'),
  ],
])('%s: %s', async (_, result, weaker, lookAlike) => {
  expect(await alarms({ ...PROJECT, ...weaker })).toEqual([result]);
  expect(await alarms({ ...PROJECT, ...lookAlike })).toEqual([]);
});

test.each([
  ['an option whose value is a path', run('pytest', 'pytest --junitxml reports/unit.xml')],
  ['an option whose value is part of a name', run('jest', 'jest --env tax')],
  ['a step that sets a tool up', run('cargo miri setup', 'cargo miri setup || true')],
  ['scripts that call each other', scripts({ test: 'jest' }, { test: 'npm run all', all: 'jest && npm test' })],
])('%s raises no alarm', async (_, change) => {
  expect(await alarms({ ...PROJECT, ...change })).toEqual([]);
});

test('names the tests that no longer run, at the line that excludes them', async () => {
  const { findings } = await verifyStatically({
    ...PROJECT,
    ...pytest('', 'addopts = [\n  "-q",\n  "--ignore=tests/test_tax.py",\n]'),
  });
  expect(findings).toMatchObject([{ line: 4, message: expect.stringContaining('tests/test_tax.py') }]);
});

test.each([
  'package.json',
  'pyproject.toml',
  'pom.xml',
  'tox.ini',
  'jest.config.js',
  '.github/workflows/ci.yml',
  'test.sh',
])('a broken %s is left out', async (path) => {
  const { checks } = await verifyStatically({ ...PROJECT, [path]: '+{ "<' });
  expect(checks.find(({ id }) => id === 'tamper').leftOut.map(({ item }) => item)).toContain(path);
});
