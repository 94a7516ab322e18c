import { delimiter, join } from 'node:path';
import { removeTree } from '../../platform/paths.ts';
import type { Stage } from '../../tools/results/runner.ts';

const folderOf = (stage: Stage): string => join(stage.cache, 'fetched-tools');

/** Gives a fresh install a place for the package manager and its packages, where the tests then find them. */
export function offerFetchedTools(stage: Stage): void {
  const folder = folderOf(stage);
  Object.assign(stage.env, {
    READBACK_TOOLS: folder,
    PATH: `${join(folder, 'bin')}${delimiter}${stage.env.PATH}`,
    COREPACK_HOME: join(folder, 'corepack'),
    COREPACK_ENABLE_DOWNLOAD_PROMPT: '0',
    // It would write `packageManager` into the tree under test.
    COREPACK_ENABLE_AUTO_PIN: '0',
    // Without node_modules, Yarn loads packages from here while the tests run.
    YARN_GLOBAL_FOLDER: join(stage.cache, 'yarn'),
  });
}

/** One tree's package manager is not the next one's. */
export function forgetFetchedTools(stage: Stage): void {
  removeTree(folderOf(stage));
}
