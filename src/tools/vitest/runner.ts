import { hookNodeProgram, installProbe } from '../results/hooks.ts';
import { readRecords } from '../results/records.ts';
import type { Runner } from '../results/runner.ts';

const ENTRY = /\/vitest\/(vitest\.mjs|dist\/cli\.m?js)$/;

export const runner: Runner = {
  prepare(stage) {
    hookNodeProgram(stage, ENTRY, 'vitest-start.cjs');
    installProbe(stage, 'vitest-reporter.mjs');
    // In a folder of that name, it is left out of the project's coverage.
    if (stage.recordsReach) installProbe(stage, 'vitest-setup.mjs', 'node_modules/vitest-setup.mjs');
  },
  read: (stage, finished) => readRecords(stage, finished, 'vitest', /No test files found/),
};
