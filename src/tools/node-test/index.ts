import { FAILED, numberIn } from '../summaries/summary.ts';
import type { TestTool } from '../test-tool.ts';

export const nodeTest: TestTool = {
  name: 'node',
  language: 'javascript',
  recognise: (program, args) =>
    /^(node|tsx)$/.test(program) && args.includes('--test') ? { kind: 'test', tool: 'node --test' } : undefined,
  testsIn: 'any-test-file',
  options: { filter: /^node --test --test-(name|skip)-pattern$/ },
  summary: [
    [/^[#ℹ] pass +\d+$/, (line) => ({ passed: numberIn(line, /(\d+)/) })],
    [/^[#ℹ] fail +\d+$/, (line) => ({ failed: numberIn(line, /(\d+)/) })],
    [/^✖ failing tests:$/, FAILED],
  ],
  load: { runner: () => import('./runner.ts') },
};
