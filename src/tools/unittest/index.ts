import { FAILED, numberIn, PASSED } from '../summaries/summary.ts';
import type { TestTool } from '../test-tool.ts';

export const unittest: TestTool = {
  name: 'unittest',
  language: 'python',
  commands: { test: /^unittest$/ },
  operands: 'modules',
  options: { takesValue: /^unittest -s$/, paths: /^unittest (-s|--start-directory)$/, filter: /^unittest -k$/ },
  summary: [
    [/^Ran \d+ tests? in [\d.]+s$/, (line) => ({ passed: numberIn(line, /(\d+)/), isPartial: true })],
    [/^FAILED \((failures|errors)=\d/, FAILED],
    [/^OK( \((skipped|expected failures)=\d+.*\))?$/, PASSED],
  ],
  load: { runner: () => import('./runner.ts') },
};
