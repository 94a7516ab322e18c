import { installProbe } from './hooks.ts';
import { readRecords } from './records.ts';
import type { Runner } from './runner.ts';

export const vitest: Runner = {
  prepare(stage) {
    installProbe(stage, 'vitest-reporter.mjs');
  },
  read: (stage, finished) => readRecords(stage, finished, 'vitest', /No test files found/),
};
