import { installProbe } from './hooks.ts';
import { readRecords } from './records.ts';
import type { Runner } from './runner.ts';

export const mocha: Runner = {
  prepare(stage) {
    installProbe(stage, 'mocha-listener.cjs');
  },
  read: (stage, finished) => readRecords(stage, finished, 'mocha', /No test files found/),
};
