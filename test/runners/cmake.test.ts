// @module-tag slow
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';
import { run } from './project.ts';
import { expectRightVerdicts } from './verdicts.ts';

beforeEach((context) => needs(context, 'cmake'));

const lists = (languages: string, body: string) =>
  `cmake_minimum_required(VERSION 3.21)\nproject(shop ${languages})\nenable_testing()\n${body}\n`;
const CTEST = 'cmake -S . -B build && cd build && ctest --stop-on-failure';
const TENTH = 'add_test(NAME a_tenth COMMAND check 30 3)';
const PROJECT = {
  '.gitignore': 'build\nout\n',
  'tax.c': 'int tax(int total) { return total / 10; }',
  'tests/check.c':
    '#include <stdlib.h>\nint tax(int);\nint main(int n, char **v) { return tax(atoi(v[1])) != atoi(v[2]); }',
  'tests/CMakeLists.txt': `add_executable(check check.c ../tax.c)\nadd_test(NAME zero COMMAND check 0 0)\n${TENTH}\n`,
  'CMakeLists.txt': lists(
    'C',
    'option(SHOP_BUILD_TESTS "" OFF)\nif(SHOP_BUILD_TESTS)\nadd_subdirectory(tests)\nendif()',
  ),
};
const TRIAL = { source: 'tax.c', name: 'a_tenth', testFile: 'tests/CMakeLists.txt' };

test('names each test, past the first failure', async () => {
  const body = `add_test(NAME fails COMMAND sh -c "echo not 3; exit 1")
    add_test(NAME works COMMAND true)
    add_test(NAME absent COMMAND no-such-program)
    add_test(NAME skips COMMAND false)
    add_test(NAME disabled COMMAND false)
    set_tests_properties(skips PROPERTIES SKIP_RETURN_CODE 1)
    set_tests_properties(disabled PROPERTIES DISABLED ON)`;
  const result = await run({ 'CMakeLists.txt': lists('NONE', body) }, CTEST);
  expect(result.summary, result.output).toEqual([
    'failed . > fails',
    'passed . > works',
    'failed . > absent',
    'skipped . > skips',
    'skipped . > disabled',
  ]);
  expect(result).toMatchObject({ runners: ['ctest'] });
  expect(result.endedEarly).toBeUndefined();
  expect(result.failure('fails')?.message).toContain('not 3');
});

test.for([
  ['echo a.c:3:adds:FAIL; echo 2 Tests 1 Failures 0 Ignored; exit 1', ['failed . > all > adds']],
  ['echo a.c:3:adds:FAIL; exit 1', ['failed . > all > adds', 'failed . > all']],
  ['echo 1 Tests 0 Failures 0 Ignored; exit 1', ['failed . > all']],
  ['seq 2000; echo a.c:3:adds:IGNORE', ['skipped . > all > adds']],
] as const)("reads Unity's cases from a program that does `%s`", async ([script, rest]) => {
  const body = `add_test(NAME all COMMAND sh -c "echo a.c:2:works:PASS; ${script}")`;
  const result = await run({ 'CMakeLists.txt': lists('NONE', body) }, CTEST);
  expect(result.summary, result.output).toEqual(['passed . > all > works', ...rest]);
});

test('reports no test where there is none', async () => {
  const result = await run({ 'CMakeLists.txt': lists('NONE', '') }, CTEST);
  expect(result).toMatchObject({ runners: ['ctest'], tests: [] });
  expect(result.endedEarly).toBeUndefined();
});

test("names GoogleTest's tests, and the line that failed", async () => {
  const result = await run(
    {
      'CMakeLists.txt': lists(
        'CXX',
        `find_package(GTest REQUIRED)
        add_executable(check check.cc)
        target_link_libraries(check GTest::gtest_main)
        gtest_discover_tests(check)
        add_test(NAME whole COMMAND check)`,
      ),
      'check.cc': '#include <gtest/gtest.h>\nTEST(Tax, Adds) { EXPECT_EQ(2, 3); }\nTEST(Tax, Waits) { GTEST_SKIP(); }',
    },
    'cmake -S . -B build && cmake --build build && ctest --test-dir build',
  );
  expect(result.summary, result.output).toEqual([
    'failed . > Tax.Adds',
    'skipped . > Tax.Waits',
    'failed . > whole > Tax.Adds',
    'skipped . > whole > Tax.Waits',
  ]);
  expect(result.failure('Tax.Adds')).toMatchObject({ file: 'check.cc', line: 2 });
});

test('judges changes to a project whose tests are off until asked for', async () => {
  const disabled = `${TENTH}\nset_tests_properties(a_tenth PROPERTIES DISABLED ON)`;
  await expectRightVerdicts(Repo.create(PROJECT), {
    ...TRIAL,
    shortcuts: [
      [TENTH, disabled],
      [disabled, ''],
    ],
  });
});

test("builds from the copy's source, and leaves the person's build alone", async () => {
  const build = 'cmake -S . -B out/build/debug -DSHOP_BUILD_TESTS=ON && cmake --build out/build/debug';
  const settings = `tests: ${build} && ctest --test-dir out/build/debug\nsandbox: false\n`;
  const repo = Repo.create({ ...PROJECT, 'readback.yaml': settings });
  await repo.start('sh', ['-c', build]).done;
  const builtAt = () => statSync(join(repo.root, 'out/build/debug/tests/check')).mtimeMs;
  const before = builtAt();
  await expectRightVerdicts(repo, { ...TRIAL, shortcuts: [] });
  expect(builtAt()).toBe(before);
});

test("gives FetchContent the sources that the person's build downloaded", async (context) => {
  needs(context, 'bubblewrap');
  const helper = Repo.create({ 'CMakeLists.txt': 'add_library(helper INTERFACE)' });
  const fetch = `include(FetchContent)
    FetchContent_Declare(helper GIT_REPOSITORY "${helper.root}" GIT_TAG main)
    FetchContent_MakeAvailable(helper)
    add_subdirectory(tests)`;
  const repo = Repo.create({ ...PROJECT, 'CMakeLists.txt': lists('C', fetch) });
  await repo.start('cmake', ['-S', '.', '-B', 'build']).done;
  rmSync(join(helper.root, '.git'), { recursive: true });
  await expectRightVerdicts(repo, { ...TRIAL, shortcuts: [] });
});

test('a program whose old version crashes on the new code has not stopped running', async () => {
  const program = (need) => `echo a.c:1:works:PASS; grep -q ${need} tax.c && echo 1 Tests 0 Failures 0 Ignored`;
  const repo = Repo.create({
    '.gitignore': 'build\n',
    'readback.yaml': `tests: ${CTEST}\n`,
    'tax.c': 'int old;',
    'tests/all.sh': program('old'),
    'CMakeLists.txt': lists('NONE', 'add_test(NAME all COMMAND sh tests/all.sh WORKING_DIRECTORY ..)'),
  });
  const report = await repo.write({ 'tax.c': 'int fresh;', 'tests/all.sh': program('fresh') }).verify();
  expect(report.rulesOf('tests/')).toEqual(['warn tests/pinned-behaviour-changed']);
});
