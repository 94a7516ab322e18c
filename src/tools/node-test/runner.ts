import { pathToFileURL } from 'node:url';
import { addHook, hookPath, installProbe, removeHook } from '../results/hooks.ts';
import { readRecords } from '../results/records.ts';
import type { Runner, Stage } from '../results/runner.ts';

const REPORTER = 'node-test-reporter.mjs';
const TO_STDOUT = '--test-reporter-destination=stdout';

/** Node pairs reporters with destinations by position, and refuses to start when their numbers differ. */
function reporterOptions(stage: Stage): { withSpec: string; withSpareDestination: string } {
  const own = `--test-reporter=${pathToFileURL(hookPath(stage, REPORTER)).href} ${TO_STDOUT}`;
  return { withSpec: `${own} --test-reporter=spec ${TO_STDOUT}`, withSpareDestination: `${own} ${TO_STDOUT}` };
}

export const runner: Runner = {
  prepare(stage) {
    installProbe(stage, REPORTER);
    if (stage.recordsReach) installProbe(stage, 'node-test-reach.cjs');
    addHook(stage, 'NODE_OPTIONS', ' ', reporterOptions(stage).withSpec);
    // Inherited from a test that runs Readback, it would make `node --test` skip every file.
    delete stage.env.NODE_TEST_CONTEXT;
  },

  read: (stage, finished) => readRecords(stage, finished, 'node:test'),

  fix(stage, outputTail) {
    const { withSpec, withSpareDestination } = reporterOptions(stage);
    const remove = (options: string): boolean => removeHook(stage, 'NODE_OPTIONS', ' ', options);
    if (/--test-reporter\S* is not allowed in NODE_OPTIONS/.test(outputTail))
      return remove(withSpec) || remove(withSpareDestination);
    if (!/must match the number of specified '--test-reporter-destination'/.test(outputTail)) return false;
    // A second mismatch means that only some of the command's scripts name a reporter, so no count suits all.
    if (!remove(withSpec)) return remove(withSpareDestination);
    addHook(stage, 'NODE_OPTIONS', ' ', withSpareDestination);
    return true;
  },
};
