import { defineConfig } from 'vitest/config';

// These need the registry and a few minutes, so they are not part of `npm test`.
export default defineConfig({
  test: { include: ['test/package/*.check.ts'], testTimeout: 600_000, hookTimeout: 600_000, reporters: 'verbose' },
});
