import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** Those that drive agent CLIs, Temporal, a browser or compilers, or that run a project's tests many times over. */
const SLOW = [
  'test/{agents,temporal}/*.test.ts',
  'test/{manual,ci/action,ci/recipes,drill/suites,review/reproduce,runners/maven,ui/browser}.test.ts',
  'test/verify/{probe,toolchains}.test.ts',
];
const CLUSTER = ['test/temporal/runs.test.ts'];
const timeouts = { testTimeout: 180_000, hookTimeout: 180_000 };

// With this set, Node 20 parses every certificate as it starts, which triples the time. No test needs them.
delete process.env.NODE_EXTRA_CA_CERTS;

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    // Tests mostly wait for the programs that they start.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        test: {
          ...timeouts,
          name: 'everyday',
          include: ['test/**/*.test.ts'],
          exclude: ['**/node_modules/**', ...SLOW],
        },
      },
      { test: { ...timeouts, name: 'slow', include: SLOW, exclude: CLUSTER } },
      // A server and four machines are a load of their own, so these run after the others.
      { test: { ...timeouts, name: 'slow-cluster', include: CLUSTER, sequence: { groupOrder: 1 } } },
    ],
  },
});
