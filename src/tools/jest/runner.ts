import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hookPath, installProbe } from '../results/hooks.ts';
import { readRecords } from '../results/records.ts';
import type { Runner } from '../results/runner.ts';

export const jest: Runner = {
  prepare(stage) {
    installProbe(stage, 'jest-reporter.cjs');
    if (stage.focus) installProbe(stage, 'jest-filter.cjs');
    if (stage.sandboxed) writeFileSync(hookPath(stage, 'jest-cache'), join(stage.cache, 'jest'));
  },
  read: (stage, finished) => readRecords(stage, finished, 'jest', /No tests found/),
};
