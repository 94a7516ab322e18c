import { join } from 'node:path';
import { ReadbackError } from '../core/errors.ts';
import { ignoredPaths } from '../platform/git/ignored.ts';
import { GitTree } from '../platform/git/tree.ts';
import { isInside } from '../platform/paths.ts';
import { isEnvFile } from '../platform/secrets/sensitive-files.ts';
import { CachingRunner } from '../services/sandbox/caching-runner.ts';
import type { SandboxRunner } from '../services/sandbox/command-run.ts';
import { SETTINGS_FILE } from '../services/settings/settings.ts';
import { installCommand } from '../tools/detection/detect.ts';
import type { OpenChange } from './open-change.ts';
import type { VerifyOptions } from './options.ts';

export interface SandboxOptions
  extends Pick<VerifyOptions, 'fresh' | 'cache' | 'sandbox' | 'requireSandbox' | 'signal' | 'onProgress'> {
  /** Folders outside the repository that commands may read. */
  readable?: string[];
  /** The time that the next command may take, in place of the setting. */
  secondsLeft?: () => number;
  /** No copy outlasts the work, since its files were never scanned for secrets. */
  isUnscanned?: boolean;
}

/** Runs `work` with a sandbox. A copy is kept for next time only if the work ended well and no secret was seen. */
export async function withSandbox<T>(
  opened: OpenChange,
  options: SandboxOptions,
  work: (sandbox: SandboxRunner) => Promise<T>,
): Promise<T> {
  const sandbox = await openSandbox(opened, options);
  let hasEnded = false;
  try {
    const result = await work(sandbox);
    hasEnded = !options.signal?.aborted;
    return result;
  } finally {
    sandbox.close(hasEnded && !options.isUnscanned && !opened.reader.masker.hasFound);
  }
}

async function openSandbox(
  { project, objects, reader, taken, settings }: OpenChange,
  options: SandboxOptions,
): Promise<CachingRunner> {
  const { repository, stateHome } = project;
  if (options.sandbox === false && settings.sandbox && settings.sandbox.required) {
    throw new ReadbackError(`${SETTINGS_FILE} requires the sandbox. Drop --no-sandbox.`);
  }
  const sandbox =
    settings.sandbox && options.requireSandbox ? { ...settings.sandbox, required: true } : settings.sandbox;
  const ignored = taken.snapshot?.ignored ?? (await ignoredPaths(repository));
  for (const path of ignored.filter(isEnvFile)) reader.masker.learnFile(join(repository.root, path));
  return new CachingRunner({
    repository,
    head: taken.change.head,
    stateHome,
    repositoryState: project.stateFolder,
    settings: { ...settings, sandbox: options.sandbox !== false && sandbox },
    fresh: options.fresh ?? false,
    ignored: ignored.filter((path) => !isInside(`${stateHome}/`, `${repository.root}/${path}`)),
    readable: options.readable,
    secondsLeft: options.secondsLeft,
    useCache: options.cache ?? true,
    detectInstall: (tree, folder) => installCommand(new GitTree(objects, tree), folder, process.env),
    mask: (text) => reader.masker.mask(text),
    holdsSecret: (value) => reader.masker.knowsSecretIn(value),
    onProgress: options.onProgress,
    signal: options.signal,
  });
}
