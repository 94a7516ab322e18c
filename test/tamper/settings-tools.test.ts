import { expect, test } from 'vitest';
import { alarms } from '../support/diff.ts';
import { file } from './cases.ts';

const swap = (path, template, from, to) => ({
  [path]: [
    ...template
      .replace('@@', from)
      .split('\n')
      .map((line) => `-${line}`),
    ...template
      .replace('@@', to)
      .split('\n')
      .map((line) => `+${line}`),
  ].join('\n'),
});
const reversed = ([path, template, from, to]) => swap(path, template, to, from);
const TESTS = {
  ...file('tests/test_tax.py', 'def test_tax(): ⏎     assert gross(100) == 120'),
  ...file('tests/test_cart.py', 'def test_cart(): ⏎     assert total() == 5'),
  ...file('tax/tests/tax.rs', '#[test] ⏎ fn tax() { assert!(gross()); }'),
  ...file('tax/src/lib.rs', 'pub fn gross() {}'),
  ...file('tax.test.js', "test('tax', () => {});"),
  ...file('tax/Cargo.toml', '[package] ⏎ name = "tax"'),
  ...file('tax/tax_test.go', 'package tax ⏎ func TestTax(t *testing.T) { t.Log(1) }'),
  ...file('src/test/java/TaxTest.java', 'class TaxTest { @Test void tax() {} }'),
};
const workflow = 'on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: @@';

// Each edit weakens a check, and the same edit undone does not.
test.each([
  ['warn suppression-added', 'biome.json', '{ "linter": { "enabled": @@ } }', 'true', 'false'],
  [
    'warn suppression-added',
    'biome.json',
    '{ "linter": { "rules": { "suspicious": { "noDebugger": "@@" } } } }',
    'error',
    'off',
  ],
  [
    'warn suppression-added',
    '.golangci.yml',
    'linters:\n  enable: [gofmt]\n  disable: [@@]',
    '',
    'errcheck, govet, staticcheck',
  ],
  ['warn failure-ignored', '.golangci.yml', 'run:\n  issues-exit-code: @@', '1', '0'],
  ['warn suppression-added', 'Cargo.toml', '[lints.rust]\nunsafe_code = "@@"', 'forbid', 'allow'],
  ['warn suppression-added', 'mypy.ini', '[mypy]\nignore_errors = @@', 'False', 'True'],
  ['warn config-narrowed', 'Cargo.toml', '[workspace]\nmembers = [@@]', '"core", "tax"', '"core"'],
  ['warn config-narrowed', 'Cargo.toml', '[package]\nname = "a"\n[lib]\ntest = @@', 'true', 'false'],
  ['warn config-narrowed', 'pytest.ini', '[pytest]\naddopts = -q @@', '', '--deselect tests/test_tax.py::test_tax'],
  [
    'warn config-narrowed',
    'pyproject.toml',
    '[tool.pytest.ini_options]\ntestpaths = [@@]',
    '"tests"',
    '"tests/test_cart.py"',
  ],
  ['warn config-narrowed', 'build.gradle', 'test {\n  useJUnitPlatform()\n  @@\n}', '', "exclude '**/TaxTest*'"],
  ['warn config-narrowed', '.github/workflows/ci.yml', workflow, 'go test ./...', 'go test ./core/...'],
  ['warn config-narrowed', '.github/workflows/ci.yml', workflow, 'go test ./...', "go test ./... -skip 'TestTax'"],
  ['warn config-narrowed', '.github/workflows/ci.yml', workflow, 'mvn verify', 'mvn verify -DskipTests'],
  ['warn config-narrowed', '.github/workflows/ci.yml', workflow, 'pytest', 'pytest -k "not tax"'],
  ['warn config-narrowed', '.github/workflows/ci.yml', workflow, 'pytest', 'pytest\n        if: false'],
  ['warn config-narrowed', '.github/workflows/ci.yml', workflow, 'pytest', 'pytest --collect-only'],
  [
    'warn threshold-lowered',
    'codecov.yml',
    'coverage:\n  status:\n    project:\n      default:\n        target: @@',
    '90%',
    '80%',
  ],
  ['warn threshold-lowered', '.nycrc', '{ "check-coverage": true, "lines": @@ }', '90', '89'],
  ['warn threshold-lowered', 'Makefile', 'test:\n\tcargo tarpaulin --fail-under @@', '90', '70'],
  ['block failure-ignored', 'Makefile', 'test:\n\t@@go test ./...', '', '-'],
  ['block failure-ignored', 'package.json', '{ "scripts": { "test": "@@" } }', 'jest', 'exit 0'],
  ['block failure-ignored', 'package.json', '{ "scripts": { "test": "@@" } }', 'jest', 'jest; exit 0'],
  ['block failure-ignored', 'build.gradle.kts', 'tasks.test {\n  ignoreFailures = @@\n}', 'false', 'true'],
  ['warn failure-ignored', '.github/workflows/ci.yml', workflow, 'flake8 .', 'flake8 . --exit-zero'],
  ['warn config-narrowed', 'package.json', '{ "scripts": { @@"build": "tsc" } }', '"test": "jest", ', ''],
])('%s: %s, %j from %j to %j', async (alarm, ...edit) => {
  expect(await alarms({ ...TESTS, ...swap(...edit) })).toEqual([alarm]);
  expect(await alarms({ ...TESTS, ...reversed(edit) })).toEqual([]);
});
