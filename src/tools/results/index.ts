import { cargo } from '../cargo/runner.ts';
import { go } from '../go/runner.ts';
import { jest } from '../jest/runner.ts';
import { maven } from '../maven/runner.ts';
import { mocha } from '../mocha/runner.ts';
import { nodeTest } from '../node-test/runner.ts';
import { pytest } from '../pytest/runner.ts';
import { vitest } from '../vitest/runner.ts';
import { createHookFolders, forgetResults } from './hooks.ts';
import { mergeResults } from './merge.ts';
import { installNodePreload } from './node-preload.ts';
import { offerResultsFolder, readReports } from './reports.ts';
import type { Finished, Runner, Stage } from './runner.ts';
import type { TestResults } from './test-run.ts';
import { tidyTests } from './tidy.ts';

export { readableOutput } from '../go/events.ts';

const RUNNERS: readonly Runner[] = [vitest, jest, mocha, nodeTest, pytest, go, cargo, maven];

/** Arranges `stage.env` and `stage.scratch` so that whichever runners the command starts report each test. */
export function prepareRunners(stage: Stage): void {
  createHookFolders(stage);
  installNodePreload(stage);
  offerResultsFolder(stage);
  for (const runner of RUNNERS) runner.prepare?.(stage);
}

export async function readResults(stage: Stage, finished: Finished): Promise<TestResults> {
  const hooked = mergeResults(await Promise.all(RUNNERS.map((runner) => runner.read(stage, finished))));
  const results = mergeResults([hooked, await readReports(stage, finished, hooked)]);
  return results ? { ...results, tests: tidyTests(stage, results.tests) } : { runners: [], tests: [] };
}

/** True when a hook kept a runner from starting and `stage.env` has been changed: run the command again. */
export function mendEnvironment(stage: Stage, outputTail: string): boolean {
  const mended = RUNNERS.filter((runner) => runner.mend?.(stage, outputTail)).length > 0;
  if (mended) forgetResults(stage);
  return mended;
}
