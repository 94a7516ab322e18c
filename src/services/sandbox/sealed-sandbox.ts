import { editTree } from '../../platform/git/edit-tree.ts';
import { git, splitRecords } from '../../platform/git/git.ts';
import { isSensitiveFile } from '../../platform/secrets/sensitive-files.ts';
import type { CommandRequest, CommandRun, SealedRunner } from './command-run.ts';
import type { RunnerOptions } from './copy-runner.ts';
import { CopyRunner } from './copy-runner.ts';
import { HookFallback } from './hook-fallback.ts';
import { whyNotSealedHere } from './places/open.ts';
import { isDependency, sealedEnvironment } from './places/sealed-sight.ts';

type Options = RunnerOptions & { secondsLeft?: () => number; onProgress?: (message: string) => void };

/** Runs what a model wrote. Nothing of it is cached, and the tree loses its files of credentials first. */
export class SealedSandbox implements SealedRunner {
  readonly #options: Options;
  readonly #fallback = new HookFallback((request) => this.#runOnce(request));
  #runner: CopyRunner | undefined;

  private constructor(options: Options) {
    const { carried, env } = options;
    this.#options = { ...options, isSealed: true, carried: carried.filter(isDependency), env: sealedEnvironment(env) };
  }

  /** Or why there is none. */
  static open(options: Options): SealedSandbox | string {
    const whyNot = whyNotSealedHere(options.settings);
    return whyNot ?? (options.fresh ? '--fresh opens the network to install' : new SealedSandbox(options));
  }

  async run(request: CommandRequest): Promise<CommandRun> {
    const { repository } = this.#options;
    const paths = splitRecords(await git(repository.root, ['ls-tree', '-r', '-z', '--name-only', request.tree]));
    const withheld = paths.filter(isSensitiveFile).map((path) => ({ path }));
    const stripped = { ...request, tree: await editTree(repository, request.tree, withheld) };
    return request.readTests ? this.#fallback.run(stripped) : this.#runOnce(stripped);
  }

  close(): void {
    this.#runner?.close(false);
  }

  #runOnce(request: CommandRequest): Promise<CommandRun> {
    this.#options.onProgress?.(request.label);
    this.#runner ??= new CopyRunner(this.#options);
    return this.#runner.run({ timeoutSeconds: this.#options.secondsLeft?.(), ...request });
  }
}
