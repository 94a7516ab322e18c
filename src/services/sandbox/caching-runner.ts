import { fingerprint } from '../../core/fingerprint.ts';
import { listeningPorts } from '../../platform/sandbox/listening-ports.ts';
import { SuiteMaps } from '../selection/map-store.ts';
import { openPorts } from '../settings/settings.ts';
import type { CommandRequest, CommandRun, SandboxRunner } from './command-run.ts';
import type { CopyRunner, RunnerOptions } from './copy-runner.ts';
import { fingerprintEnvironment, inheritedEnvironment } from './environment.ts';
import { HookFallback } from './hook-fallback.ts';
import { type Carried, planCarry } from './ignored-files.ts';
import { type IgnoredSurvey, surveyCarried } from './ignored-survey.ts';
import { describeEnvironment } from './python-environment.ts';
import { RunCache } from './run-cache.ts';

export interface CachingOptions extends Omit<RunnerOptions, 'carried' | 'env'> {
  ignored: readonly string[];
  useCache: boolean;
  secondsLeft?: () => number;
  onProgress?: (message: string) => void;
}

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
  #surroundings: string | undefined;
  #runner: CopyRunner | undefined;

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

  mapsOf(suite: Pick<CommandRequest, 'command' | 'folder' | 'install'>): SuiteMaps {
    const { repositoryState, useCache } = this.#options;
    const key = fingerprint(this.#keyOfSuite(suite), this.surveyIgnored().lasting);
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

  async whyNotSealed(): Promise<string | undefined> {
    return (await this.#openRunner()).whyNotSealed;
  }

  forget(runs: readonly CommandRun[]): void {
    const sources = runs.flatMap((run) => this.#fallback.sourcesOf(run));
    for (const [key, run] of this.#unsaved) if (sources.includes(run)) this.#unsaved.delete(key);
  }

  /** `keep` is false after an interruption, or when the tree holds something that must not be stored. */
  close(keep: boolean): void {
    this.#runner?.close(keep);
    this.#cache.save(this.#unsaved);
    for (const maps of this.#maps.values()) maps.save();
  }

  async #openRunner(): Promise<CopyRunner> {
    this.#runner ??= new (await import('./copy-runner.ts')).CopyRunner({
      ...this.#options,
      carried: this.#carried,
      env: this.#env,
    });
    return this.#runner;
  }

  #keyOfSuite({ command, folder, install }: Pick<CommandRequest, 'command' | 'folder' | 'install'>): string {
    const { settings, repository } = this.#options;
    this.#surroundings ??= fingerprint(
      repository.root,
      JSON.stringify(settings.sandbox),
      fingerprintEnvironment(this.#env),
      // A service that has been started since gives other results.
      openPorts(settings).map((port) => listeningPorts().includes(port)),
    );
    const installs = this.fresh && (settings.install ?? install ?? true);
    const python = this.fresh ? [] : describeEnvironment(repository.root, folder, this.#env);
    return fingerprint(this.#surroundings, command, folder, installs, python);
  }

  #keyOf(request: CommandRequest): string {
    const { tree, readTests, withoutHooks, focus, skip, again, recordsReach, watchPorts, without } = request;
    return fingerprint(
      this.#keyOfSuite(request),
      this.surveyIgnored().fingerprint,
      tree,
      readTests ?? false,
      withoutHooks ?? false,
      focus?.files ?? null,
      skip?.units ?? [],
      // Recording changes no result. Only the second run that is to show this tells the two apart.
      again ? [recordsReach ?? false] : false,
      watchPorts ?? [],
      without ?? [],
    );
  }
}
