import { installProbe } from '../results/hooks.ts';
import { readRecords } from '../results/records.ts';
import type { Runner } from '../results/runner.ts';

export const vitest: Runner = {
  prepare(stage) {
    installProbe(stage, 'vitest-reporter.mjs');
  },
  read: (stage, finished) => readRecords(stage, finished, 'vitest', /No test files found/),
};
