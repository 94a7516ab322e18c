import { configFilesOf, type TestTool } from '../test-tool.ts';

export const ava: TestTool = {
  name: 'ava',
  language: 'javascript',
  commands: { test: /^ava$/ },
  testsIn: 'any-test-file',
  settings: { harness: configFilesOf('ava'), inPackageJson: true, keys: { 'tests-includes-glob': /^ava\.files$/ } },
  load: { runner: () => import('./runner.ts') },
};
