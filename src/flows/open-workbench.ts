import type { ChangeReader } from '../adapters/change-reader.ts';
import { ignoredPaths } from '../adapters/git/ignored.ts';
import type { ObjectStore } from '../adapters/git/objects.ts';
import { GitTree } from '../adapters/git/tree.ts';
import { isInside } from '../adapters/paths.ts';
import { installCommand } from '../adapters/runners/detect.ts';
import { CachingWorkbench } from '../adapters/sandbox/workbench.ts';
import { ReadbackError } from '../core/errors.ts';
import { SETTINGS_FILE, type Settings } from '../core/settings.ts';
import type { Project } from './project.ts';
import type { TakenChange } from './take-change.ts';
import type { VerifyOptions } from './verify-options.ts';

export interface WorkbenchSetting {
  project: Project;
  objects: ObjectStore;
  reader: ChangeReader;
  taken: TakenChange;
  settings: Settings;
}

export async function openWorkbench(
  { project, objects, reader, taken, settings }: WorkbenchSetting,
  options: VerifyOptions & { readable?: string[] },
): Promise<CachingWorkbench> {
  const { repository, stateHome } = project;
  if (options.sandbox === false && settings.sandbox && settings.sandbox.required) {
    throw new ReadbackError(`${SETTINGS_FILE} requires the sandbox. Drop --no-sandbox.`);
  }
  const sandbox =
    settings.sandbox && options.requireSandbox ? { ...settings.sandbox, required: true } : settings.sandbox;
  const ignored = taken.snapshot?.ignored ?? (await ignoredPaths(repository));
  return new CachingWorkbench({
    repository,
    head: taken.change.head,
    stateHome,
    repositoryState: project.stateFolder,
    settings: { ...settings, sandbox: options.sandbox !== false && sandbox },
    fresh: options.fresh ?? false,
    ignored: ignored.filter((path) => !isInside(`${stateHome}/`, `${repository.root}/${path}`)),
    readable: options.readable,
    useCache: options.cache ?? true,
    detectInstall: (tree, folder) => installCommand(new GitTree(objects, tree), folder, process.env),
    mask: (text) => reader.masker.mask(text),
    onProgress: options.onProgress,
    signal: options.signal,
  });
}
