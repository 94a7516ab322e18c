import { existsSync, lstatSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { listOf } from '../../core/words.ts';
import { addGitFolder, checkOut, untrackedOrModified } from '../../platform/git/checkout.ts';
import type { Repository } from '../../platform/git/repository.ts';
import { removeTree } from '../../platform/paths.ts';
import { type ProcessResult, runProcess } from '../../platform/process/run.ts';
import { type Bubblewrap, enclose, findBubblewrap, type Mount } from '../../platform/sandbox/bubblewrap.ts';
import { fixEnvironment, prepareRunners, readableOutput, readResults } from '../../tools/results/index.ts';
import type { Stage } from '../../tools/results/runner.ts';
import type { TestResults } from '../../tools/results/test-run.ts';
import type { Settings } from '../settings/settings.ts';
import { carryInto } from './carry.ts';
import type { CommandRequest, CommandRun, Obstacle } from './command-run.ts';
import { downloadFolders, fitEnvironment } from './environment.ts';
import type { Carried } from './ignored-files.ts';
import { pythonCodeFromOutside, redirectPythonImports } from './python-imports.ts';
import { keepLog, markedLines } from './run-log.ts';
import { Slot } from './slot.ts';

export interface RunnerOptions {
  repository: Repository;
  head: string | null;
  stateHome: string;
  repositoryState: string;
  settings: Pick<Settings, 'sandbox' | 'install' | 'timeoutSeconds'>;
  fresh: boolean;
  carried: Carried[];
  readable?: readonly string[];
  env: Record<string, string>;
  detectInstall(tree: string, folder: string): Promise<string | undefined>;
  /** Applied to everything that a command prints, before it is kept. */
  mask(text: string): Promise<string>;
  signal?: AbortSignal;
}

const NO_RESULTS: TestResults = { runners: [], tests: [] };
const NOT_RUN: ProcessResult = { exitCode: 1, timedOut: false, seconds: 0, tail: '', outputCut: false };
const KEPT_OUTPUT = 8000;

/** Runs one command at a time in a copy of a tree, inside bubblewrap where that works. */
export class CopyRunner {
  readonly #options: RunnerOptions;
  readonly #slot: Slot;
  readonly #bubblewrap: Bubblewrap;
  readonly #root: string;

  constructor(options: RunnerOptions) {
    const { settings, carried, repository } = options;
    const folders = carried.map(({ source }) => source).filter((source) => lstatSync(source).isDirectory());
    this.#options = options;
    this.#bubblewrap = settings.sandbox ? findBubblewrap(folders[0]) : { why: 'the sandbox is switched off' };
    this.#slot = Slot.take(options.stateHome, basename(options.repositoryState));
    this.#root = this.#bubblewrap.program ? repository.root : this.#slot.checkout.folder;
  }

  async run(request: CommandRequest): Promise<CommandRun> {
    const { settings, fresh, repository } = this.#options;
    if (this.#bubblewrap.program === undefined && settings.sandbox && settings.sandbox.required) {
      return this.#describe(request, NOT_RUN, NO_RESULTS, { kind: 'no-sandbox', why: this.#bubblewrap.why });
    }
    const mounts = await this.#prepareCopy(request.tree);
    const failedInstall = fresh ? await this.#install(request, mounts) : undefined;
    if (failedInstall) return failedInstall;

    const stage = this.#stage(request);
    const checkouts = [
      repository.root,
      ...(basename(repository.commonFolder) === '.git' ? [dirname(repository.commonFolder)] : []),
    ];
    redirectPythonImports(stage, repository.hasWorkingTree ? checkouts : []);
    if (request.readTests) await prepareRunners(stage);
    const started = Date.now();
    let result = await this.#execute(request.command, stage, mounts, request.timeoutSeconds);
    while (
      request.readTests &&
      result.exitCode !== 0 &&
      !result.timedOut &&
      (await fixEnvironment(stage, result.tail))
    ) {
      result = await this.#execute(request.command, stage, mounts, request.timeoutSeconds);
    }
    const createdFiles = (): Promise<string[]> => this.#filesWrittenSince(started);
    const results = request.readTests
      ? await readResults(stage, { outputFile: this.#outputFile, createdFiles })
      : NO_RESULTS;
    return this.#describe(request, result, results, this.#obstacleTo(request, result, stage));
  }

  close(mayKeepCopy: boolean): void {
    this.#slot.release(mayKeepCopy);
  }

  get whyNotSealed(): string | undefined {
    const { settings, fresh } = this.#options;
    if (this.#bubblewrap.program === undefined) return this.#bubblewrap.why;
    if (!this.#offline) return "the sandbox's network is open";
    if (fresh) return '--fresh opens the network to install';
    return settings.sandbox && settings.sandbox.writable.length > 0
      ? 'the sandbox may write to folders outside the copy'
      : undefined;
  }

  get #outputFile(): string {
    return join(this.#slot.folder, 'output');
  }

  get #offline(): boolean {
    const { sandbox } = this.#options.settings;
    return this.#bubblewrap.program !== undefined && sandbox !== false && !sandbox.network;
  }

  async #prepareCopy(tree: string): Promise<Mount[]> {
    const { repository, carried, head, settings } = this.#options;
    const { checkout, folder, scratch, cache } = this.#slot;
    const sandbox = this.#bubblewrap.program === undefined ? undefined : this.#bubblewrap;
    await checkOut(repository, tree, checkout);
    const objects = join(repository.commonFolder, 'objects');
    const borrowed = sandbox ? join(folder, 'objects') : objects;
    addGitFolder(repository, checkout, head, borrowed);
    const writable = (settings.sandbox ? settings.sandbox.writable : []).map((path) =>
      resolve(repository.root, path.replace(/^~(?=\/|$)/, homedir())),
    );
    return [
      ...carryInto(carried, {
        copy: checkout.folder,
        root: this.#root,
        mountsFolder: sandbox && join(folder, 'carried'),
        canOverlay: sandbox?.canOverlay ?? false,
      }),
      { kind: 'read', source: objects, target: borrowed },
      ...this.#writable([scratch, cache, ...writable]),
    ];
  }

  #writable(folders: string[]): Mount[] {
    if (!this.#bubblewrap.program) return [];
    return folders.map((path) => {
      if (!existsSync(path)) mkdirSync(path, { recursive: true });
      return { kind: 'write', source: path, target: path };
    });
  }

  #stage({ folder, focus }: Pick<CommandRequest, 'folder' | 'focus'>, offline: boolean = this.#offline): Stage {
    const { repository, carried, env } = this.#options;
    const { checkout, scratch, cache } = this.#slot;
    removeTree(scratch);
    mkdirSync(scratch);
    const sandboxed = this.#bubblewrap.program !== undefined;
    const stage = {
      copy: checkout.folder,
      root: this.#root,
      folder,
      scratch,
      cache,
      env: { ...env },
      sandboxed,
      offline,
      focus,
    };
    fitEnvironment(stage, repository.root, new Set(carried.map(({ path }) => path)));
    return stage;
  }

  async #install(request: CommandRequest, mounts: Mount[]): Promise<CommandRun | undefined> {
    const { settings, env, detectInstall } = this.#options;
    const command = settings.install ?? request.install ?? (await detectInstall(request.tree, request.folder));
    if (!command) return undefined;
    // Installing is the one step that has the network whatever the settings say.
    const stage = this.#stage({ folder: settings.install ? '' : request.folder }, false);
    const downloads = this.#writable(downloadFolders(env, homedir(), command));
    const result = await this.#execute(command, stage, [...mounts, ...downloads]);
    return result.exitCode === 0
      ? undefined
      : this.#describe(request, result, NO_RESULTS, { kind: 'install-failed', command });
  }

  #execute(command: string, stage: Stage, mounts: Mount[], timeoutSeconds?: number): Promise<ProcessResult> {
    const { stateHome, settings, readable = [], signal } = this.#options;
    const { copy, root, env } = stage;
    // The shell, not Readback, reports a folder that this tree does not have.
    const shell = ['/bin/sh', '-c', `exec 2>&1; cd "./$1" || exit; shift\n${command}`, 'sh', stage.folder];
    const { program } = this.#bubblewrap;
    const argv = program
      ? enclose(program, { copy, root, stateHome, mounts, readable, network: !stage.offline, env }, shell)
      : shell;
    return runProcess({
      argv,
      folder: copy,
      env,
      outputFile: this.#outputFile,
      timeoutSeconds: timeoutSeconds ?? settings.timeoutSeconds,
      signal,
    });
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
    { command, keepsLog }: CommandRequest,
    result: ProcessResult,
    results: TestResults,
    obstacle?: Obstacle,
  ): Promise<CommandRun> {
    const { mask, carried, fresh } = this.#options;
    const tidy = (text: string): Promise<string> =>
      mask(stripVTControlCharacters(text).replaceAll(`${this.#root}/`, ''));
    for (const test of results.tests) if (test.message) test.message = await tidy(test.message);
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
    const isolation =
      this.#bubblewrap.program === undefined
        ? `a plain copy, since ${this.#bubblewrap.why}`
        : `a bubblewrap sandbox ${this.#offline ? 'with no network' : 'with the network open'}`;
    const brought =
      carried.length > 0 ? `, with the ignored ${listOf([...new Set(carried.map(({ path }) => basename(path)))])}` : '';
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
      offline: this.#offline,
      sandboxed: this.#bubblewrap.program !== undefined,
      place: `${isolation}${fresh ? ', after a fresh install' : brought}`,
      cached: false,
    };
  }
}
