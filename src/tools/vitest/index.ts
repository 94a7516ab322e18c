import { EMPTY, FAILED, tally } from '../summaries/summary.ts';
import { configFilesOf, type TestTool } from '../test-tool.ts';

export const vitest: TestTool = {
  name: 'vitest',
  language: 'javascript',
  commands: { test: /^vitest$/ },
  operands: 'parts-of-paths',
  options: {
    filter: /^vitest (-t|-g|--grep(-invert)?|--testNamePattern)$/,
    filterFlag: /^vitest --(onlyChanged|changed)$/,
  },
  settings: {
    files: /^vite(st)?([.-][\w.-]+)?\.(config|workspace)([.-][\w.-]+)?\.([cm]?[jt]s|json)$/,
    harness: configFilesOf('vitest|vite'),
    firstOnesNarrow: 'old-file',
    keys: {
      ignoresUnhandledErrors: /^vitest\..*dangerouslyIgnoreUnhandledErrors$/,
      passesWithoutTests: /^vitest\.(.*\.)?passWithNoTests$/,
      filtersTests: /^vitest\.(.*\.)?testNamePattern$/,
      floor: /^vitest\..*(coverageThreshold|coverage)\.(.*\.)?(lines|branches|functions|statements)$/,
      'coverage-excludes-glob': /^vitest\.(.*\.)?coverage\.exclude$/,
      'coverage-includes-glob': /^vitest\.(.*\.)?coverage\.include$/,
      'tests-excludes-glob': /^vitest\.(.*\.)?test\.exclude$/,
      'tests-includes-glob': /^vitest\.(.*\.)?test\.include$/,
    },
  },
  summary: [
    [/^Tests +\d+ (passed|failed|skipped|todo|total)/, tally],
    [/^Test Files:? +[1-9]\d* failed|^Errors +[1-9]\d* errors?$/, FAILED],
    [/^No test files found|^Tests +no tests/, EMPTY],
  ],
  load: { runner: () => import('./runner.ts') },
};
