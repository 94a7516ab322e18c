import { ReadbackError } from '../core/errors.ts';
import { ignoredPaths } from '../platform/git/ignored.ts';
import type { ObjectStore } from '../platform/git/objects.ts';
import { GitTree } from '../platform/git/tree.ts';
import { isInside } from '../platform/paths.ts';
import type { ChangeReader } from '../services/change-reader.ts';
import type { Project } from '../services/project.ts';
import { CachingRunner } from '../services/sandbox/caching-runner.ts';
import { SETTINGS_FILE, type Settings } from '../services/settings/settings.ts';
import { installCommand } from '../tools/detection/detect.ts';
import type { VerifyOptions } from './options.ts';
import type { TakenChange } from './take-change.ts';

export interface SandboxSetting {
  project: Project;
  objects: ObjectStore;
  reader: ChangeReader;
  taken: TakenChange;
  settings: Settings;
}

export async function openSandbox(
  { project, objects, reader, taken, settings }: SandboxSetting,
  options: VerifyOptions & { readable?: string[] },
): Promise<CachingRunner> {
  const { repository, stateHome } = project;
  if (options.sandbox === false && settings.sandbox && settings.sandbox.required) {
    throw new ReadbackError(`${SETTINGS_FILE} requires the sandbox. Drop --no-sandbox.`);
  }
  const sandbox =
    settings.sandbox && options.requireSandbox ? { ...settings.sandbox, required: true } : settings.sandbox;
  const ignored = taken.snapshot?.ignored ?? (await ignoredPaths(repository));
  return new CachingRunner({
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
