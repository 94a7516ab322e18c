import { EMPTY, outOfTotal } from '../summaries/summary.ts';
import type { TestTool } from '../test-tool.ts';

export const phpunit: TestTool = {
  name: 'phpunit',
  language: 'php',
  commands: { test: /^(phpunit|simple-phpunit|pest|composer test)$/ },
  options: {
    filter: /^phpunit --(filter|group|testsuite|exclude-(group|filter|testsuite))$/,
    off: /^phpunit --list-(tests|suites|groups)$/,
    partOfSuite: /^phpunit --(group|testsuite|exclude-(group|filter|testsuite))$/,
    takesValue: /^phpunit --(configuration|bootstrap|log-junit|coverage-(clover|html))$/,
  },
  settings: {
    files: /^(phpunit[\w.-]*|\w+Tests)\.xml(\.dist)?$/,
    keys: {
      strictness: /^phpunit\.(failOn|beStrict)\w+$/,
      filtersTests: /^phpunit\.groups\.exclude\.group$/,
      'tests-excludes-glob': /^phpunit\.(testsuites\.)?testsuite\.exclude$/,
      'tests-includes-glob': /^phpunit\.(testsuites\.)?testsuite\.directory$/,
      'coverage-excludes-glob': /^phpunit\.(source|coverage)\.exclude\.(directory|file)$/,
    },
    harness: /^(phpunit[\w.-]*\.xml(\.dist)?|composer\.json)$/,
  },
  summary: [
    [/^Tests: \d+, Assertions: \d|^OK \(\d+ tests?, /, outOfTotal],
    [/^No tests executed!$/, EMPTY],
  ],
  load: { runner: () => import('./runner.ts'), detection: () => import('./detection.ts') },
};
