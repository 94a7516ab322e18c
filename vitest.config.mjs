import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

// With this set, Node 20 parses every certificate as it starts, which triples the time. No test needs them.
delete process.env.NODE_EXTRA_CA_CERTS;

const CLUSTER = ['test/temporal/runs.test.ts'];
const shared = {
  testTimeout: 180_000,
  hookTimeout: 180_000,
  // docs/development.md says which test gets which.
  tags: [
    { name: 'slow', description: 'Left to `npm run test:slow`.' },
    { name: 'everyday', description: 'Run by `npm test`, though its file is slow.' },
  ],
  // Files share a process, since loading src/ takes longer than most of them do.
  isolate: false,
  alias: [{ find: /^.*\/platform\/bundles\.ts$/, replacement: resolve('test/support/bundles.ts') }],
  setupFiles: 'test/support/reset.ts',
};

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    // Tests mostly wait for the programs that they start.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        test: { ...shared, name: 'main', include: ['test/**/*.test.ts'], exclude: ['**/node_modules/**', ...CLUSTER] },
      },
      // A server and four machines are a load of their own, so these run after the others.
      { test: { ...shared, name: 'cluster', include: CLUSTER, sequence: { groupOrder: 1 } } },
    ],
  },
});
