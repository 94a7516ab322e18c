import { EMPTY, FAILED, tally } from '../summaries/summary.ts';
import { configFilesOf, type TestTool } from '../test-tool.ts';

export const jest: TestTool = {
  name: 'jest',
  language: 'javascript',
  commands: { test: /^(jest|react-scripts test)$/ },
  operands: 'parts-of-paths',
  options: {
    filter: /^jest (-t|-g|--grep(-invert)?|--testNamePattern)$/,
    filterFlag: /^jest --(onlyChanged|changed)$/,
    paths: /^jest --testPathPatterns?$/,
    off: /^jest --listTests$/,
  },
  settings: {
    files: /^jest([.-][\w.-]+)?\.(config|conf)([.-][\w.-]+)?\.([cm]?[jt]s|json)$|^jest[\w.-]*\.json$/,
    harness: configFilesOf('jest'),
    inPackageJson: true,
    firstOnesNarrow: 'old-file',
    keys: {
      passesWithoutTests: /^jest\.(.*\.)?passWithNoTests$/,
      filtersTests: /^jest\.(.*\.)?testNamePattern$/,
      floor: /^jest\..*(coverageThreshold|coverage)\.(.*\.)?(lines|branches|functions|statements)$/,
      'coverage-excludes-regex': /^jest\.(.*\.)?coveragePathIgnorePatterns$/,
      'coverage-includes-glob': /^jest\.(.*\.)?collectCoverageFrom$/,
      'tests-excludes-regex': /^jest\.(.*\.)?(test|module)PathIgnorePatterns$/,
      'tests-includes-regex': /^jest\.(.*\.)?testRegex$/,
      'tests-includes-glob': /^jest\.(.*\.)?(testMatch|roots)$/,
    },
  },
  summary: [
    [/^Tests: +\d+ (passed|failed|skipped|todo|total)/, tally],
    [/^Test Suites:? +[1-9]\d* failed/, FAILED],
    [/^No tests found/, EMPTY],
  ],
  load: { runner: () => import('./runner.ts') },
};
