import { dirname } from 'node:path';
import { addHook, installProbe } from '../results/hooks.ts';
import { mergeResults } from '../results/merge.ts';
import { readRecords } from '../results/records.ts';
import type { Runner } from '../results/runner.ts';

const PROBE = 'readback_ruby.rb';
const FRAMEWORKS = ['rspec', 'minitest', 'test-unit'];

export const runner: Runner = {
  prepare(stage) {
    const path = installProbe(stage, PROBE);
    // RUBYOPT has no quoting. A whole path is better where it can be had, since commands replace RUBYLIB.
    const needsSearchPath = /\s/.test(path);
    if (needsSearchPath) addHook(stage, 'RUBYLIB', ':', dirname(path));
    addHook(stage, 'RUBYOPT', ' ', `-r${needsSearchPath ? PROBE : path}`);
    // Spring would hand the run to a server that has other code loaded.
    stage.env.DISABLE_SPRING = '1';
  },

  read: async (stage, finished) =>
    mergeResults(await Promise.all(FRAMEWORKS.map((name) => readRecords(stage, finished, name)))),
};
