import type { TestResults } from '../../core/test-run.ts';
import { cargo } from './cargo.ts';
import { go } from './go.ts';
import { createHookFolders, forgetResults } from './hooks.ts';
import { jest } from './jest.ts';
import { maven } from './maven.ts';
import { mergeResults } from './merge.ts';
import { mocha } from './mocha.ts';
import { installNodePreload } from './node-preload.ts';
import { nodeTest } from './node-test.ts';
import { pytest } from './pytest.ts';
import { offerResultsFolder, readReports } from './reports.ts';
import type { Finished, Runner, Stage } from './runner.ts';
import { tidyTests } from './tidy.ts';
import { vitest } from './vitest.ts';

export { readableOutput } from './go-events.ts';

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
