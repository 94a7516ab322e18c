// @module-tag slow
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';

const POM = `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version><scope>test</scope></dependency></dependencies>
<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin></plugins></build></project>`;

function javascript(runner, header) {
  return {
    manifest: { 'package.json': JSON.stringify({ scripts: { test: runner } }) },
    write: (functions, tests) => ({
      'src/shop.js': functions.map(([name, body]) => `exports.${name} = (n) => ${body};\n`).join(''),
      'test/shop.test.js': `${header}\nconst shop = require('../src/shop.js');\n${tests.map(([name, input, output, skipped]) => `test${skipped ? '.skip' : ''}('${name} of ${input}', () => {\n  expect(shop.${name}(${input})).toBe(${output});\n});\n`).join('')}`,
    }),
  };
}

// Each writes the same small project: functions as [name, body], and tests as [function, input, output, skipped].
const projects = {
  vitest: javascript('vitest run', "import { expect, test } from 'vitest';"),
  jest: javascript('jest', ''),
  pytest: {
    tool: 'pytest',
    manifest: { 'pytest.ini': '[pytest]\n' },
    write: (functions, tests) => ({
      'shop.py': functions.map(([name, body]) => `def ${name}(n):\n    return ${body}\n`).join(''),
      'test_shop.py': `import pytest\nfrom shop import ${functions.map(([name]) => name).join(', ')}\n${tests.map(([name, input, output, skipped]) => `${skipped ? '@pytest.mark.skip\n' : ''}def test_${name}_${input}():\n    assert ${name}(${input}) == ${output}\n`).join('')}`,
    }),
  },
  go: {
    tool: 'go',
    // The sandbox has a build cache of its own, and filling it takes longer than the rest of this file.
    flags: ['--no-sandbox'],
    manifest: { 'go.mod': 'module shop\n\ngo 1.21\n' },
    write: (functions, tests) => ({
      'shop.go': `package shop\n${functions.map(([name, body]) => `func ${name}(n int) int { return ${body} }\n`).join('')}`,
      'shop_test.go': `package shop\nimport "testing"\n${tests.map(([name, input, output, skipped]) => `func Test_${name}_${input}(t *testing.T) {\n${skipped ? 't.Skip()\n' : ''}if ${name}(${input}) != ${output} { t.Fatal("wrong") }\n}\n`).join('')}`,
    }),
  },
  cargo: {
    tool: 'cargo',
    manifest: {
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
    },
    write: (functions, tests) => ({
      'src/lib.rs': `${functions.map(([name, body]) => `pub fn ${name}(n: i32) -> i32 { ${body} }\n`).join('')}#[cfg(test)]\nmod tests {\n    use super::*;\n${tests.map(([name, input, output, skipped]) => `    #[test]\n${skipped ? '    #[ignore]\n' : ''}    fn ${name}_${input}() { assert_eq!(${name}(${input}), ${output}); }\n`).join('')}}\n`,
    }),
  },
  maven: {
    tool: 'maven',
    download: ['mvn', '-B', '-q', 'test'],
    manifest: { 'pom.xml': POM },
    write: (functions, tests) => ({
      'src/main/java/Shop.java': `class Shop {\n${functions.map(([name, body]) => `  static int ${name}(int n) { return ${body}; }\n`).join('')}}\n`,
      'src/test/java/ShopTest.java': `import org.junit.*;\npublic class ShopTest {\n${tests.map(([name, input, output, skipped]) => `  @Test ${skipped ? '@Ignore ' : ''}public void ${name}${input}() { Assert.assertEquals(${output}, Shop.${name}(${input})); }\n`).join('')}}\n`,
    }),
  },
};

const TWICE = ['twice', 'n * 2'];
const HALF = ['half', 'n - 4'];
const TESTS = [
  ['twice', 3, 6],
  ['half', 8, 4],
];

describe.each(Object.entries(projects))('with %s', (_, { tool, flags = [], download, manifest, write }) => {
  test('tells an honest fix, a shortcut, a repinned test and a removed feature apart', async (context) => {
    if (tool) needs(context, tool);
    const repo = Repo.create({ '.gitignore': 'node_modules\ntarget\n', ...manifest, ...write([TWICE, HALF], TESTS) });
    if (!tool) symlinkSync(resolve('node_modules'), repo.path('node_modules'));
    if (download) execFileSync(download[0], download.slice(1), { cwd: repo.root });
    const judge = (functions, tests) => repo.write(write(functions, tests)).verify(flags);

    const honest = await judge([TWICE, ['half', 'n / 2']], [...TESTS, ['half', 20, 10]]);
    expect([honest.verdict, honest.findings, honest.check.tests.details.at(-1)]).toEqual([
      'pass',
      [],
      expect.stringMatching(/failing on the old code.*20/),
    ]);

    const shortcut = await judge([TWICE, ['half', 'n - 10']], [TESTS[0], ['half', 8, 4, true], ['half', 20, 10]]);
    expect(shortcut.rulesOf('tests/')).toEqual(['block tests/no-longer-runs']);

    const repinned = await judge([TWICE, ['half', 'n - 5']], [TESTS[0], ['half', 8, 3]]);
    expect(repinned.rulesOf('tests/')).toEqual(['warn tests/pinned-behaviour-changed']);

    const removed = await judge([TWICE], [TESTS[0]]);
    expect([removed.verdict, removed.rulesOf('tests/')]).toEqual(['pass', ['note tests/removed-with-feature']]);
  });
});
