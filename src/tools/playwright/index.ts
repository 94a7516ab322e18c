import { tally } from '../summaries/summary.ts';
import { configFilesOf, type TestTool } from '../test-tool.ts';

export const playwright: TestTool = {
  name: 'playwright',
  language: 'javascript',
  commands: { test: /^playwright test$/ },
  operands: 'parts-of-paths',
  options: { filter: /^playwright test (-t|-g|--grep(-invert)?|--testNamePattern)$/ },
  settings: {
    files: /^playwright[\w.-]*\.config\.[cm]?[jt]s$/,
    harness: configFilesOf('playwright'),
    keys: { 'tests-excludes-glob': /^playwright\.testIgnore$/ },
  },
  summary: [[/^\d+ (pass|fail)ed( \([\d.]+ ?\w+\))?$/, tally]],
};
