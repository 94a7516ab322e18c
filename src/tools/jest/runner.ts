import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hookNodeProgram, hookPath, installProbe } from '../results/hooks.ts';
import { readRecords } from '../results/records.ts';
import type { Runner } from '../results/runner.ts';

const ENTRY = /\/jest(-cli)?\/bin\/jest\.js$|\/(react-scripts|react-app-rewired|craco(\/dist)?)\/scripts\/test\.js$/;

export const runner: Runner = {
  prepare(stage) {
    hookNodeProgram(stage, ENTRY, 'jest-start.cjs');
    installProbe(stage, 'jest-reporter.cjs');
    if (stage.focus || stage.skip) installProbe(stage, 'jest-filter.cjs');
    if (stage.recordsReach) installProbe(stage, 'jest-reach.cjs');
    if (stage.sandboxed) writeFileSync(hookPath(stage, 'jest-cache'), join(stage.cache, 'jest'));
  },
  read: (stage, finished) => readRecords(stage, finished, 'jest', /No tests found/),
};
