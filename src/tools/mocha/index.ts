import { tally } from '../summaries/summary.ts';
import type { TestTool } from '../test-tool.ts';

export const mocha: TestTool = {
  name: 'mocha',
  language: 'javascript',
  commands: { test: /^mocha$/ },
  testsIn: 'any-test-file',
  options: { filter: /^mocha (-t|-g|--grep(-invert)?|--testNamePattern)$/, breadth: /^mocha --recursive$/ },
  settings: {
    files: /^\.mocharc\./,
    harness: /^\.mocharc.*$/,
    inPackageJson: true,
    keys: {
      filtersTests: /^mocha\.f?grep$/,
      'tests-excludes-glob': /^mocha\.(ignore|exclude)$/,
      'tests-includes-glob': /^mocha\.spec$/,
    },
  },
  summary: [[/^\d+ (pass|fail)ing( \([\d.]+ ?\w+\))?$/, tally]],
  load: { runner: () => import('./runner.ts') },
};
