import { lstatSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { listOf } from '../../core/words.ts';
import { checkOut, untrackedOrModified } from '../../platform/git/checkout.ts';
import { removeTree } from '../../platform/paths.ts';
import { type ProcessResult, runProcess } from '../../platform/process/run.ts';
import { fixEnvironment, prepareRunners, readableOutput, readReach, readResults } from '../../tools/results/index.ts';
import type { Stage } from '../../tools/results/runner.ts';
import type { TestResults } from '../../tools/results/test-run.ts';
import { openPorts } from '../settings/settings.ts';
import type { CommandRequest, CommandRun, Obstacle } from './command-run.ts';
import { fitEnvironment } from './environment.ts';
import { forgetFetchedTools, offerFetchedTools } from './fetched-tools.ts';
import { type LoopbackUse, withLoopback } from './loopback.ts';
import { openPlace } from './places/open.ts';
import type { Place, PlaceOptions } from './places/place.ts';
import { activateEnvironment } from './python-environment.ts';
import { pythonCodeFromOutside, redirectPythonImports } from './python-imports.ts';
import { keepLog, markedLines } from './run-log.ts';
import type { Slot } from './slot.ts';
import { unreadFiles } from './unread-files.ts';

export interface RunnerOptions extends PlaceOptions {
  repositoryState: string;
  detectInstall(tree: string, folder: string): Promise<string | undefined>;
  /** Applied to everything that a command prints, before it is kept. */
  mask(text: string): Promise<string>;
  signal?: AbortSignal;
}

const NO_RESULTS: TestResults = { runners: [], tests: [] };
const NOT_RUN: ProcessResult = { exitCode: 1, timedOut: false, seconds: 0, tail: '', outputCut: false };
const KEPT_OUTPUT = 8000;

/** Runs one command at a time in a copy of a tree, inside a sandbox where one works. */
export class CopyRunner {
  readonly #options: RunnerOptions;
  readonly #slot: Slot;
  readonly #place: Place;
  /** The Python environment of the latest command. */
  #python: string | undefined;

  constructor(options: RunnerOptions) {
    this.#options = options;
    ({ slot: this.#slot, place: this.#place } = openPlace(options, basename(options.repositoryState)));
  }

  async run(request: CommandRequest): Promise<CommandRun> {
    const { settings, fresh, repository } = this.#options;
    const why = this.#place.whyNoSandbox;
    if (why !== undefined && settings.sandbox !== false && settings.sandbox.required) {
      return this.#describe(request, NOT_RUN, NO_RESULTS, { kind: 'no-sandbox', why });
    }
    await checkOut(repository, request.tree, this.#slot.checkout);
    this.#place.furnish(request.without ?? []);
    const failedInstall = fresh ? await this.#install(request) : undefined;
    if (failedInstall) return failedInstall;

    const stage = this.#stage(request);
    this.#python =
      fresh || !repository.hasWorkingTree ? undefined : activateEnvironment(stage, repository.root, this.#options.env);
    const checkouts = [
      repository.root,
      ...(basename(repository.commonFolder) === '.git' ? [dirname(repository.commonFolder)] : []),
    ];
    redirectPythonImports(stage, repository.hasWorkingTree ? checkouts : []);
    if (request.readTests) await prepareRunners(stage, request.withoutHooks);
    const started = Date.now();
    let result = await this.#execute(request, stage);
    while (
      request.readTests &&
      result.exitCode !== 0 &&
      !result.timedOut &&
      (await fixEnvironment(stage, result.tail))
    ) {
      result = await this.#execute(request, stage);
    }
    const unread = request.watchFiles && unreadFiles(stage, request.watchFiles, started);
    const createdFiles = (): Promise<string[]> => this.#filesWrittenSince(started);
    const results = request.readTests
      ? await readResults(stage, { outputFile: this.#outputFile, createdFiles })
      : NO_RESULTS;
    const { wasRefused, triedPorts } = result;
    const run = await this.#describe(request, result, results, this.#obstacleTo(request, result, stage));
    const reach = request.recordsReach ? await readReach(stage) : undefined;
    return { ...run, wasRefused, triedPorts, unreadFiles: unread, reach };
  }

  close(mayKeepCopy: boolean): void {
    this.#slot.release(mayKeepCopy);
  }

  get #networkInWords(): string {
    if (!this.#offline) return 'with the network open';
    if (!this.#place.hasOwnLoopback) return 'with no network but localhost';
    const ports = openPorts(this.#options.settings).map((port) => `localhost:${port}`);
    return `with no network${ports.length > 0 ? ` but ${listOf(ports)}` : ''}`;
  }

  get #outputFile(): string {
    return join(this.#slot.folder, 'output');
  }

  get #offline(): boolean {
    const { sandbox } = this.#options.settings;
    return this.#sandboxed && sandbox !== false && !sandbox.network;
  }

  get #sandboxed(): boolean {
    return this.#place.whyNoSandbox === undefined;
  }

  #stage(
    { folder, focus, skip, recordsReach }: Pick<CommandRequest, 'folder' | 'focus' | 'skip' | 'recordsReach'>,
    offline: boolean = this.#offline,
  ): Stage {
    const { repository, carried, env } = this.#options;
    const { checkout, scratch, cache } = this.#slot;
    removeTree(scratch);
    mkdirSync(scratch);
    const stage = {
      copy: checkout.folder,
      root: this.#place.root,
      origin:
        repository.hasWorkingTree && !this.#options.fresh && !this.#options.isSealed ? repository.root : undefined,
      folder,
      scratch,
      cache,
      env: { ...env },
      sandboxed: this.#sandboxed,
      offline,
      fresh: this.#options.fresh,
      focus,
      skip,
      recordsReach,
    };
    fitEnvironment(stage, repository.root, new Set(carried.map(({ path }) => path)));
    this.#place.fit?.(stage);
    if (stage.fresh) offerFetchedTools(stage);
    return stage;
  }

  async #install(request: CommandRequest): Promise<CommandRun | undefined> {
    const { settings, detectInstall } = this.#options;
    const command = settings.install ?? request.install ?? (await detectInstall(request.tree, request.folder));
    if (!command) return undefined;
    // Installing is the one step that has the network whatever the settings say.
    const stage = this.#stage({ folder: settings.install ? '' : request.folder }, false);
    forgetFetchedTools(stage);
    this.#place.keepDownloadsOf?.(command);
    const result = await this.#execute({ command }, stage);
    return result.exitCode === 0
      ? undefined
      : this.#describe(request, result, NO_RESULTS, { kind: 'install-failed', command });
  }

  #execute(
    { command, timeoutSeconds, watchPorts = [] }: Pick<CommandRequest, 'command' | 'timeoutSeconds' | 'watchPorts'>,
    stage: Stage,
  ): Promise<ProcessResult & LoopbackUse> {
    const { settings, signal } = this.#options;
    const { copy, env } = stage;
    // The shell, not Readback, reports a folder that this tree does not have.
    const shell = ['/bin/sh', '-c', `exec 2>&1; cd "./$1" || exit; shift\n${command}`, 'sh', stage.folder];
    const run = (argv: string[]): Promise<ProcessResult> =>
      runProcess({
        argv: this.#place.enclose(argv, stage),
        folder: copy,
        env,
        outputFile: this.#outputFile,
        // A sandbox with a network of its own has processes of its own too, and ends them itself.
        treeFile: this.#place.hasOwnLoopback ? undefined : join(this.#slot.folder, 'processes.json'),
        timeoutSeconds: timeoutSeconds ?? settings.timeoutSeconds,
        signal,
      });
    return stage.offline && this.#place.hasOwnLoopback
      ? withLoopback(stage.scratch, { open: openPorts(this.#options.settings), watched: watchPorts }, shell, run)
      : run(shell);
  }

  /** A report that came along with the ignored files says nothing about this run. */
  async #filesWrittenSince(time: number): Promise<string[]> {
    const { checkout } = this.#slot;
    const clockSlackMs = 2000;
    const paths = await untrackedOrModified(this.#options.repository, checkout);
    return paths.filter(
      (path) => (lstatSync(join(checkout.folder, path), { throwIfNoEntry: false })?.mtimeMs ?? 0) > time - clockSlackMs,
    );
  }

  #obstacleTo(request: CommandRequest, result: ProcessResult, stage: Stage): Obstacle | undefined {
    if (result.timedOut)
      return { kind: 'timeout', seconds: request.timeoutSeconds ?? this.#options.settings.timeoutSeconds };
    if (stage.sandboxed && result.exitCode !== 0 && /^bwrap: .*\n?$/.test(result.tail))
      return { kind: 'no-sandbox', why: result.tail.trim() };
    const path = pythonCodeFromOutside(stage);
    return path === undefined ? undefined : { kind: 'outside-code', path };
  }

  async #describe(
    { command, keepsLog, setup }: CommandRequest,
    result: ProcessResult,
    results: TestResults,
    obstacle?: Obstacle,
  ): Promise<CommandRun> {
    const { mask, carried, fresh } = this.#options;
    const tidy = (text: string): Promise<string> =>
      mask(stripVTControlCharacters(text).replaceAll(`${this.#place.root}/`, ''));
    for (const test of results.tests) if (test.message) test.message = await tidy(test.message);
    // Names stay as they are, to tell tests apart. What is found in them is masked in the report, and never stored.
    await mask(results.tests.flatMap(({ title }) => title).join('\n'));
    // Masking takes time, and nobody reads the log of a suite that passed.
    const isQuiet =
      result.exitCode === 0 &&
      results.tests.some(({ status }) => status === 'passed') &&
      !results.endedEarly &&
      !obstacle;
    const hasFailed = result.exitCode !== 0 || results.tests.some(({ status }) => status === 'failed');
    const whole =
      keepsLog &&
      hasFailed &&
      result !== NOT_RUN &&
      (await tidy(readableOutput(readFileSync(this.#outputFile, 'utf8'))));
    const isolation = this.#sandboxed
      ? `${this.#place.name} ${this.#networkInWords}`
      : `${this.#place.name}, since ${this.#place.whyNoSandbox}`;
    const brought =
      carried.length > 0 ? `, with the ignored ${listOf([...new Set(carried.map(({ path }) => basename(path)))])}` : '';
    const python =
      this.#python && !carried.some(({ path }) => path === this.#python)
        ? `, in the Python environment ${this.#python}`
        : '';
    return {
      ...results,
      command,
      exitCode: result.exitCode,
      obstacle,
      seconds: result.seconds,
      output: isQuiet ? '' : (await tidy(readableOutput(result.tail))).slice(-KEPT_OUTPUT),
      outputCut: result.outputCut,
      ...(whole && { log: keepLog(this.#options.repositoryState, whole), marked: markedLines(whole) }),
      fresh,
      setup,
      offline: this.#offline,
      sandboxed: this.#sandboxed,
      place: `${isolation}${fresh ? ', after a fresh install' : brought}${python}`,
      cached: false,
    };
  }
}
