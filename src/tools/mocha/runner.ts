import { hookNodeProgram, installProbe } from '../results/hooks.ts';
import { readRecords } from '../results/records.ts';
import type { Runner } from '../results/runner.ts';

const ENTRY = /\/mocha\/bin\/_?mocha(\.c?js)?$/;

export const runner: Runner = {
  prepare(stage) {
    hookNodeProgram(stage, ENTRY, 'mocha-start.cjs');
    installProbe(stage, 'mocha-listener.cjs');
  },
  read: (stage, finished) => readRecords(stage, finished, 'mocha', /No test files found/),
};
