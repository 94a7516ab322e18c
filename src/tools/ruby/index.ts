import { outOfTotal } from '../summaries/summary.ts';
import type { TestTool } from '../test-tool.ts';

/** RSpec, Minitest and test-unit, which share one hook and often one project. */
export const ruby: TestTool = {
  name: 'ruby',
  program: 'rspec',
  language: 'ruby',
  commands: { test: /^(rspec|rails test)$/ },
  options: {
    filter: /^(rspec (-e|-E|-t|--example(-matches)?|--tag)|rails test (-n|--name))$/,
    filterFlag: /^rspec --(only-failures|next-failure)$/,
    off: /^rspec --dry-run$/,
    partOfSuite: /^(rspec (-e|-E|--example(-matches)?|--tag|--only-failures)|rails test (-n|--name))$/,
    takesValue: /^rspec (-f|-I|--format|--out|--order|--seed)$/,
  },
  settings: { harness: /^(\.rspec|\.simplecov|[Rr]akefile(\.rb)?|(test|spec)s?\.rake)$/ },
  summary: [[/^\d+ (examples?|runs|tests(?=, \d+ assertions)), (\d+ assertions, )?\d+ failures?/, outOfTotal]],
  load: { runner: () => import('./runner.ts'), detection: () => import('./detection.ts') },
};
