import { tally } from '../summaries/summary.ts';
import type { TestTool } from '../test-tool.ts';

export const bun: TestTool = {
  name: 'bun',
  language: 'javascript',
  commands: { test: /^bun test$/ },
  options: { filter: /^bun test (-t|-g|--grep(-invert)?|--testNamePattern)$/ },
  summary: [[/^\d+ (pass|fail)( \([\d.]+ ?\w+\))?$/, tally]],
  settings: { harness: /^bunfig\.toml$/ },
  load: { runner: () => import('./runner.ts') },
};
