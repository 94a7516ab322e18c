import { EMPTY, FAILED, tally } from '../summaries/summary.ts';
import type { TestTool } from '../test-tool.ts';

export const pytest: TestTool = {
  name: 'pytest',
  language: 'python',
  commands: { test: /^(pytest|py\.test)$/ },
  options: { filter: /^pytest (-k|-m|--deselect)$/, filterFlag: /^pytest --lf$/, off: /^pytest --(collect-only|co)$/ },
  settings: {
    sectionFiles: /^\.?pytest\.(ini|toml)$/,
    harness: /^(conftest\.py|\.?pytest\.(ini|toml))$/,
    tomlKeys: { 'pyproject.toml': ['tool.pytest', 'tool.coverage', 'tool.tox'] },
    firstOnesNarrow: 'any-file',
    keys: {
      skipsTests: /^pytest\.--(co|collect-only)$/,
      strictness: /^pytest\.xfail_strict$/,
      filtersTests: /^pytest\.(-k|--deselect)$/,
      picksMarkers: /^pytest\.-m$/,
      floor: /^pytest\.--(cov-)?fail-under/,
      'tests-excludes-glob': /^pytest\.(--ignore(-glob)?|norecursedirs)$/,
      'tests-includes-glob': /^pytest\.testpaths$/,
      spaceSeparated: /^pytest\.\w/,
    },
  },
  summary: [
    [/^(=+ )?\d+ (passed|failed|errors?|skipped|deselected)\b.* in [\d.]+ ?s/, tally],
    [/^(=+ )?no tests ran in /, EMPTY],
    [/^(FAILED|ERROR) \S+\.py(::|$| - )/, FAILED],
  ],
  load: {
    runner: () => import('./runner.ts'),
    detection: () => import('../python/detection.ts'),
    links: () => import('./links.ts'),
    settings: () => import('./settings.ts'),
  },
};
