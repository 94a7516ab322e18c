import { EMPTY, FAILED, PASSED } from '../summaries/summary.ts';
import type { TestTool } from '../test-tool.ts';

export const cmake: TestTool = {
  name: 'cmake',
  program: 'ctest',
  commands: { test: /^ctest$/ },
  options: {
    filter: /^ctest (-R|-E|-L|-LE|-I|--(tests|exclude|label)-regex|--label-exclude)$/,
    filterFlag: /^ctest --rerun-failed$/,
    off: /^ctest (-N|--show-only)$/,
    partOfSuite: /^ctest (-R|-E|-L|-LE|-I|--(tests|exclude|label)-regex|--label-exclude|--rerun-failed)$/,
    takesValue: /^ctest --(test-dir|preset|build-config|output-junit|parallel)$/,
  },
  settings: { harness: /^(CMakeLists\.txt|CMakePresets\.json|CTest\w+\.cmake(\.in)?|[\w-]*[Tt]est[\w-]*\.cmake)$/ },
  summary: [
    [/^\d+% tests passed, \d+ tests? failed out of/, (line) => (line.startsWith('100%') ? PASSED : FAILED)],
    [/^No tests were found!!!$/, EMPTY],
  ],
  load: { runner: () => import('./runner.ts'), detection: () => import('./detection.ts') },
};
