import { EMPTY, FAILED, outOfTotal } from '../summaries/summary.ts';
import type { TestTool } from '../test-tool.ts';

export const go: TestTool = {
  name: 'go',
  language: 'go',
  commands: { test: /^(go test|gotestsum|ginkgo)$/, lint: /^go vet$/, build: /^go build$/ },
  options: { filter: /^go test -(run|skip)$/, filterFlag: /^go test -short$/, breadth: /^go test -race$/ },
  settings: { harness: /^go\.work$/ },
  summary: [
    [/^ok\s+\S+\s+(\(cached\)|[\d.]+s).*\[no tests to run\]|^\?\s+\S+\s+\[no test files\]/, EMPTY],
    [/^ok\s+\S+\s+(\(cached\)|[\d.]+s)/, { says: 'passed', isPartial: true }],
    [/^--- FAIL: |^FAIL$|^FAIL\s+\S+\s+([\d.]+s|\[(build|setup) failed\])/, FAILED],
    [/^DONE \d+ tests.* in [\d.]+s/, outOfTotal],
  ],
  load: {
    runner: () => import('./runner.ts'),
    detection: () => import('./detection.ts'),
    links: () => import('./links.ts'),
    modules: () => import('./modules.ts'),
  },
};
