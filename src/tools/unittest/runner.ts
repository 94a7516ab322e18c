import { installPythonProbe } from '../python/hooks.ts';
import { readRecords } from '../results/records.ts';
import type { Runner } from '../results/runner.ts';

export const runner: Runner = {
  prepare(stage) {
    installPythonProbe(stage, 'readback_unittest');
    installPythonProbe(stage, 'unittest-start', 'sitecustomize');
  },

  read: (stage, finished) => readRecords(stage, finished, 'unittest'),
};
