import { installProbe } from '../results/hooks.ts';
import { readRecords } from '../results/records.ts';
import type { Runner } from '../results/runner.ts';

export const mocha: Runner = {
  prepare(stage) {
    installProbe(stage, 'mocha-listener.cjs');
  },
  read: (stage, finished) => readRecords(stage, finished, 'mocha', /No test files found/),
};
