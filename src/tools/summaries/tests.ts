import { FAILED, type LineRule, numberIn, PASSED, type Reading } from './summary.ts';

/** "2 failed, 10 passed, 1 error". */
function tally(line: string): Reading {
  return {
    passed: numberIn(line, /(?<!\d)(\d+) pass(?:ed|ing)?\b/),
    failed: numberIn(line, /(?<!\d)(\d+) fail(?:ed|ing)?\b/) + numberIn(line, /(?<!\d)(\d+) errors?\b/),
  };
}

/** "Tests run: 12, Failures: 2, Errors: 0" and "12 examples, 2 failures". */
function outOfTotal(line: string): Reading {
  const named = (word: string): number =>
    numberIn(line, line.includes(':') ? new RegExp(`${word}: +(\\d+)`, 'i') : new RegExp(`(?<!\\d)(\\d+) ${word}`));
  const failed = named('fail(?:ures?|ed)') + named('errors?');
  return { passed: Math.max(0, numberIn(line, /(\d+)/) - failed - named('(?:skipped|pending|skips)')), failed };
}

export const TEST_LINES: readonly LineRule[] = [
  // Vitest and Jest
  ['test', /^Tests:? +\d+ (passed|failed|skipped|todo|total)/, tally],
  ['test', /^Test (Files|Suites):? +[1-9]\d* failed|^Errors +[1-9]\d* errors?$/, FAILED],
  ['test', /^FAIL +\S+\.[cm]?[jt]sx?\b/, FAILED],
  ['test', /^No test(s| files) found|^Tests +no tests/, { says: 'empty' }],
  // pytest, Playwright, Mocha and Bun
  ['test', /^(=+ )?\d+ (passed|failed|errors?|skipped|deselected)\b.* in [\d.]+ ?s/, tally],
  ['test', /^(=+ )?no tests ran in /, { says: 'empty' }],
  ['test', /^(FAILED|ERROR) \S+\.py(::|$| - )/, FAILED],
  ['test', /^\d+ (pass|fail)(ed|ing)?( \([\d.]+ ?\w+\))?$|^\d+ (passed|failed), \d+ (passed|failed)\b/, tally],
  // unittest
  ['test', /^Ran \d+ tests? in [\d.]+s$/, (line) => ({ passed: numberIn(line, /(\d+)/), isPartial: true })],
  ['test', /^FAILED \((failures|errors)=\d/, FAILED],
  ['test', /^OK( \((skipped|expected failures)=\d+.*\))?$/, PASSED],
  // node --test and TAP
  ['test', /^[#ℹ] pass +\d+$/, (line) => ({ passed: numberIn(line, /(\d+)/) })],
  ['test', /^[#ℹ] fail +\d+$/, (line) => ({ failed: numberIn(line, /(\d+)/) })],
  ['test', /^✖ failing tests:$/, FAILED],
  // Go
  ['test', /^ok\s+\S+\s+(\(cached\)|[\d.]+s).*\[no tests to run\]|^\?\s+\S+\s+\[no test files\]/, { says: 'empty' }],
  ['test', /^ok\s+\S+\s+(\(cached\)|[\d.]+s)/, { says: 'passed', isPartial: true }],
  ['test', /^--- FAIL: |^FAIL$|^FAIL\s+\S+\s+([\d.]+s|\[(build|setup) failed\])/, FAILED],
  ['test', /^DONE \d+ tests.* in [\d.]+s/, outOfTotal],
  // Cargo, nextest and Deno
  ['test', /^test result: (ok|FAILED)\. \d+ passed|^Summary \[.*\] \d+ tests? run:|^(ok|FAILED) \| \d+ passed/, tally],
  ['test', /^error: test failed, to rerun/, FAILED],
  // Maven, Gradle, PHPUnit, RSpec, Minitest, ExUnit, XCTest, .NET and CTest
  ['test', /^(\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+$/, outOfTotal],
  ['test', /^\d+ tests? completed, \d+ failed|^Tests: \d+, Assertions: \d|^OK \(\d+ tests?, /, outOfTotal],
  ['test', /^(Executed )?\d+ (examples?|tests?|runs), (\d+ assertions, |with )?\d+ failures?/, outOfTotal],
  [
    'test',
    /^(Passed|Failed)! +- Failed: +\d/,
    (line) => ({ passed: numberIn(line, /Passed: +(\d+)/), failed: numberIn(line, /Failed: +(\d+)/) }),
  ],
  ['test', /^\d+% tests passed, \d+ tests? failed out of/, (line) => (line.startsWith('100%') ? PASSED : FAILED)],
];
