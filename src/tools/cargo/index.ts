import { FAILED, tally } from '../summaries/summary.ts';
import type { TestTool } from '../test-tool.ts';

export const cargo: TestTool = {
  name: 'cargo',
  language: 'rust',
  commands: {
    test: /^cargo (t|test|nextest|miri|tarpaulin|llvm-cov)$|^cross test$/,
    types: /^cargo check$/,
    lint: /^cargo clippy$/,
    build: /^cargo build$/,
  },
  operands: 'test-names',
  testsIn: 'any-source-file',
  options: {
    filter: /^cargo \S+ (--exclude|--skip|--test|-p|--package)$/,
    filterFlag: /^cargo test --(lib|bins|doc)$/,
    breadth: /^cargo \S+ --(all|workspace|all-targets|all-features)$/,
    off: /^cargo test --no-run$/,
    silenced: /^cargo clippy (-A|--allow)$/,
    partOfSuite: /^cargo.* -p$/,
  },
  settings: {
    files: /^Cargo\.toml$/,
    harness: /^Cargo\.toml$/,
    tomlKeys: {
      'Cargo.toml': [
        'test',
        'lib.test',
        'lib.doctest',
        'lib.harness',
        'package.autotests',
        'features.default',
        'profile.test',
        'workspace.members',
        'workspace.exclude',
        'workspace.default-members',
      ],
    },
    firstOnesNarrow: 'old-file',
    keys: {
      runsTests: /^cargo\.(package\.autotests|(lib|test)\.test)$/,
      'tests-excludes-glob': /^cargo\.workspace\.exclude$/,
      'tests-includes-glob': /^cargo\.workspace\.(default-)?members$/,
    },
  },
  summary: [
    [/^test result: (ok|FAILED)\. \d+ passed|^Summary \[.*\] \d+ tests? run:/, tally],
    [/^error: test failed, to rerun/, FAILED],
  ],
  load: {
    runner: () => import('./runner.ts'),
    detection: () => import('./detection.ts'),
    links: () => import('./links.ts'),
    modules: () => import('./modules.ts'),
  },
};
