import { afterEach, vi } from 'vitest';

// The next file runs in the same process.
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});
