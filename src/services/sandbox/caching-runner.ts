import { fingerprint } from '../../core/fingerprint.ts';
import { listeningPorts } from '../../platform/sandbox/listening-ports.ts';
import { SuiteMaps } from '../selection/map-store.ts';
import { openPorts } from '../settings/settings.ts';
import type { CommandRequest, CommandRun, SandboxRunner, SealedRunner } from './command-run.ts';
import type { CopyRunner, RunnerOptions } from './copy-runner.ts';
import { fingerprintEnvironment, inheritedEnvironment } from './environment.ts';
import { HookFallback } from './hook-fallback.ts';
import { type Carried, planCarry } from './ignored-files.ts';
import { type IgnoredSurvey, surveyCarried } from './ignored-survey.ts';
import { describeEnvironment } from './python-environment.ts';
import { RunCache } from './run-cache.ts';
import type { SealedSandbox } from './sealed-sandbox.ts';

export interface CachingOptions extends Omit<RunnerOptions, 'carried' | 'env'> {
  ignored: readonly string[];
  useCache: boolean;
  holdsSecret(value: unknown): boolean;
  secondsLeft?: () => number;
  onProgress?: (message: string) => void;
}

type Suite = Pick<CommandRequest, 'command' | 'folder' | 'install'>;

/** Answers from the cache where it can, and makes a copy only when something has to run. */
export class CachingRunner implements SandboxRunner {
  readonly fresh: boolean;
  readonly #options: CachingOptions;
  readonly #env: Record<string, string> = inheritedEnvironment();
  readonly #carried: Carried[];
  readonly #cache: RunCache;
  readonly #unsaved = new Map<string, CommandRun>();
  readonly #fallback = new HookFallback((request) => this.#runOnce(request));
  readonly #maps = new Map<string, SuiteMaps>();
  #survey: IgnoredSurvey | undefined;
  #environment: string | undefined;
  #listening: number[] | undefined;
  #runner: CopyRunner | undefined;
  #sealed: SealedSandbox | undefined;

  constructor(options: CachingOptions) {
    this.fresh = options.fresh;
    this.#options = options;
    this.#carried =
      options.fresh || !options.repository.hasWorkingTree ? [] : planCarry(options.repository.root, options.ignored);
    this.#cache = new RunCache(options.repositoryState);
  }

  surveyIgnored(): IgnoredSurvey {
    this.#survey ??= surveyCarried(this.#carried);
    return this.#survey;
  }

  run(request: CommandRequest): Promise<CommandRun> {
    return request.readTests ? this.#fallback.run(request) : this.#runOnce(request);
  }

  mapsOf(suite: Suite): SuiteMaps {
    const { repositoryState, useCache } = this.#options;
    const key = fingerprint(
      this.#surroundingsWith(this.surveyIgnored().lasting),
      suite.command,
      suite.folder,
      this.#installs(suite),
      Object.entries(this.#outside(suite)),
    );
    const maps = this.#maps.get(key) ?? new SuiteMaps(repositoryState, key, useCache);
    this.#maps.set(key, maps);
    return maps;
  }

  async #runOnce(request: CommandRequest): Promise<CommandRun> {
    const key = this.#keyOf(request);
    const known = this.#unsaved.get(key) ?? (this.#options.useCache ? this.#cache.get(key) : undefined);
    if (known) return known;
    this.#options.onProgress?.(request.label);
    const run = await (await this.#openRunner()).run({ timeoutSeconds: this.#options.secondsLeft?.(), ...request });
    if (!run.obstacle) this.#unsaved.set(key, run);
    return run;
  }

  async sealed(): Promise<SealedRunner | string> {
    const { SealedSandbox } = await import('./sealed-sandbox.ts');
    const sealed = this.#sealed ?? SealedSandbox.open({ ...this.#options, carried: this.#carried, env: this.#env });
    if (typeof sealed !== 'string') this.#sealed = sealed;
    return sealed;
  }

  forget(runs: readonly CommandRun[]): void {
    const sources = runs.flatMap((run) => this.#fallback.sourcesOf(run));
    for (const [key, run] of this.#unsaved) if (sources.includes(run)) this.#unsaved.delete(key);
  }

  /** `keep` is false after an interruption, or when the tree holds something that must not be stored. */
  close(keep: boolean): void {
    this.#runner?.close(keep);
    this.#sealed?.close();
    const { holdsSecret } = this.#options;
    this.#cache.save(new Map([...this.#unsaved].filter(([, { tests }]) => !holdsSecret(tests))));
    for (const maps of this.#maps.values()) if (!holdsSecret(maps.made?.tests)) maps.save();
  }

  async #openRunner(): Promise<CopyRunner> {
    this.#runner ??= new (await import('./copy-runner.ts')).CopyRunner({
      ...this.#options,
      carried: this.#carried,
      env: this.#env,
    });
    return this.#runner;
  }

  #surroundingsWith(ignored: string): string {
    const { settings, repository } = this.#options;
    this.#environment ??= fingerprintEnvironment(this.#env);
    return fingerprint(repository.root, JSON.stringify(settings.sandbox), this.#environment, ignored);
  }

  #installs({ install }: Suite): boolean | string {
    return this.fresh && (this.#options.settings.install ?? install ?? true);
  }

  /** A service that has been started since gives other results, and so does a package installed outside the tree. */
  #outside({ folder }: Suite): Record<string, readonly (string | number)[]> {
    const { settings, repository } = this.#options;
    this.#listening ??= openPorts(settings).filter((port) => listeningPorts().includes(port));
    return {
      ports: this.#listening,
      python: this.fresh ? [] : describeEnvironment(repository.root, folder, this.#env),
    };
  }

  #keyOf(request: CommandRequest): string {
    const { tree, command, folder, readTests = false, focus, again = false } = request;
    const particulars = {
      ...this.#outside(request),
      // Runs that were stored with an exit code alone can now be read test by test.
      readers: readTests ? [2] : [],
      withoutHooks: request.withoutHooks ? [true] : [],
      skip: request.skip?.units ?? [],
      // Recording changes no result. Only the second run that is to show this tells the two apart.
      records: again && request.recordsReach ? [true] : [],
      watchPorts: request.watchPorts ?? [],
      without: request.without ?? [],
    };
    return fingerprint(
      this.#surroundingsWith(this.#carried.length > 0 ? this.surveyIgnored().fingerprint : fingerprint([])),
      tree,
      command,
      folder,
      this.#installs(request),
      readTests,
      focus?.files ?? null,
      again,
      // Only those that apply, so that a run stored by an earlier release keeps its key.
      ...Object.entries(particulars).filter(([, values]) => values.length > 0),
    );
  }
}
