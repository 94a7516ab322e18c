import { loadAll } from '../list.ts';
import { createHookFolders, forgetResults, installNodePreload, turnOffTaskCaches } from './hooks.ts';
import { mergeResults } from './merge.ts';
import { offerResultsFolder, readReports } from './reports.ts';
import type { Finished, Runner, Stage } from './runner.ts';
import type { TestResults } from './test-run.ts';
import { tidyTests } from './tidy.ts';

export { readableOutput } from '../go/events.ts';
export { readReach } from './reach.ts';

const loadRunners = (): Promise<Runner[]> => loadAll(({ load }) => load?.runner?.().then(({ runner }) => runner));

/** Arranges `stage.env` and `stage.scratch` so that whichever runners the command starts report each test. */
export async function prepareRunners(stage: Stage, withoutHooks = false): Promise<void> {
  createHookFolders(stage);
  turnOffTaskCaches(stage);
  offerResultsFolder(stage);
  if (withoutHooks) return;
  installNodePreload(stage);
  for (const runner of await loadRunners()) runner.prepare?.(stage);
}

export async function readResults(stage: Stage, finished: Finished): Promise<TestResults> {
  const hooked = mergeResults(await Promise.all((await loadRunners()).map((runner) => runner.read(stage, finished))));
  const results = mergeResults([hooked, await readReports(stage, finished, hooked)]);
  return results ? { ...results, tests: tidyTests(stage, results.tests) } : { runners: [], tests: [] };
}

/** True when a hook kept a runner from starting and `stage.env` has been changed: run the command again. */
export async function fixEnvironment(stage: Stage, outputTail: string): Promise<boolean> {
  const fixed = (await loadRunners()).filter((runner) => runner.fix?.(stage, outputTail)).length > 0;
  if (fixed) forgetResults(stage);
  return fixed;
}
