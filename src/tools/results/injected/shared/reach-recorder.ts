import fs from 'node:fs';
import { type Profiler, Session } from 'node:inspector';
import { createRequire } from 'node:module';
import { isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { threadId } from 'node:worker_threads';
import { readHookFile } from './hook-files.ts';
import { CHECKS_TYPES, type MarkKind, mark, plainName, type ReachRecord } from './marks.ts';
import { watchNode } from './watch-node.ts';

// Bound now, because tests replace these while they run.
const { appendFileSync, realpathSync, statSync } = fs;
const { stringify } = JSON;

const INSTALLED = /\/node_modules(\/|$)/;
const TYPE_CHECKER = /\/node_modules\/(ts-jest|ts-node)\//;

function pathOf(given: unknown): string | undefined {
  try {
    if (typeof given === 'number' || given === undefined) return undefined;
    const text = String(given);
    return text.startsWith('file:') ? fileURLToPath(text) : resolve(text);
  } catch {
    return undefined;
  }
}

function scriptPath(url: string): string | undefined {
  const bare = url.replace(/\?.*/, '').replace(/^\/@fs\//, '/');
  return bare.startsWith('file:') || isAbsolute(bare) ? pathOf(bare) : undefined;
}

/** Notes which of the project's functions and files one thread uses. */
export class ReachRecorder {
  readonly #hooks: string;
  readonly #root: string;
  readonly #started: number;
  readonly #file: string;
  readonly #session = new Session();
  readonly #places = new Map<string, number>();
  #unwritten: string[] = [];
  #reached = new Set<string>();
  #seesFunctions = false;

  private constructor(hooks: string, root: string) {
    this.#hooks = hooks;
    this.#root = root;
    this.#started = statSync(join(hooks, 'record-reach')).mtimeMs;
    this.#file = join(hooks, 'reach', `${process.pid}.${threadId}.${process.hrtime.bigint()}`);
    this.#session.connect();
    this.#session.on('Debugger.scriptParsed', ({ params }) => this.#script('any', params.url));
  }

  /**
   * Undefined unless this run is recorded. V8 has one set of counters for each thread, so where the project measures
   * its own coverage with them, ask for `files`.
   */
  static start(hooks: string, detail: 'functions' | 'files'): ReachRecorder | undefined {
    const root = readHookFile(hooks, 'record-reach');
    if (!root) return undefined;
    const recorder = new ReachRecorder(hooks, root);
    // This also names each script that is already loaded.
    recorder.#session.post('Debugger.enable');
    recorder.#session.post('Debugger.setSkipAllPauses', { skip: true });
    if (detail === 'functions' && !process.env.NODE_V8_COVERAGE) recorder.#countCalls();
    recorder.noteRequired();
    return recorder;
  }

  /** Adds files, folders, processes and sockets. */
  watchOutside(): this {
    watchNode({
      read: (given, byLoader) => {
        const path = pathOf(given);
        if (path && this.#isOwn(path)) this.use(byLoader() ? 'loaded' : 'read', path);
      },
      listed: (given) => {
        const path = pathOf(given);
        if (path && this.#isOwn(path)) this.#reached.add(mark('listed', path));
      },
      opaque: (reason) => this.#reached.add(mark('opaque', reason)),
    });
    return this;
  }

  /** A module that only holds constants may be gone from V8, though not from Node's own list. */
  noteRequired(): void {
    for (const path of Object.keys(createRequire(this.#file).cache)) this.#script('any', path);
  }

  use(kind: MarkKind, path: string): void {
    try {
      const real = realpathSync(path);
      if (!this.#isOwn(real)) return;
      const stats = statSync(real);
      const isBuilt = stats.isFile() && stats.mtimeMs > this.#started;
      this.#reached.add(isBuilt ? mark('opaque', 'use files that the command writes') : mark(kind, real));
    } catch {
      this.#reached.add(mark('listed', path));
    }
  }

  /** All marks since the last call. */
  take(): Set<string> {
    if (this.#seesFunctions)
      this.#session.post('Profiler.takePreciseCoverage', (error, coverage) => {
        if (error) this.#reached.add(mark('opaque', 'could not be recorded'));
        else for (const script of coverage.result) this.#count(script);
      });
    const taken = this.#reached;
    this.#reached = new Set();
    return taken;
  }

  /** With no unit, the marks count for every test. */
  write(unit: string | undefined, marks: Iterable<string> = this.take()): void {
    const reached = [...marks].map((each) => this.#placeOf(each));
    const record: ReachRecord = { marks: this.#unwritten, unit, reached };
    try {
      appendFileSync(this.#file, `${stringify(record)}\n`);
      this.#unwritten = [];
    } catch {
      // A test has mocked the file system. With no record, it always runs.
    }
  }

  /** All since the last record counts for every test. */
  finish(): void {
    this.write(undefined);
    this.#session.disconnect();
  }

  #countCalls(): void {
    this.#session.post('Debugger.disable');
    this.#session.post('Profiler.enable');
    this.#session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: false });
    this.#seesFunctions = true;
  }

  #count({ url, functions }: Profiler.ScriptCoverage): void {
    const isTopLevel = ({ functionName, ranges }: Profiler.FunctionCoverage): boolean =>
      functionName === '' && ranges[0]?.startOffset === 0 && ranges[0].count > 0;
    const path = this.#script(functions.some(isTopLevel) ? 'loaded' : undefined, url);
    if (!path) return;
    for (const { functionName, ranges } of functions) {
      const ran = mark('ran', path, plainName(functionName));
      if (ranges[0]?.count) this.#reached.add(ran);
      else this.#placeOf(ran);
    }
  }

  /** Gives the path of a script that is the project's own. */
  #script(kind: MarkKind | undefined, url: string): string | undefined {
    if (TYPE_CHECKER.test(url)) this.#reached.add(CHECKS_TYPES);
    const path = INSTALLED.test(url) ? undefined : scriptPath(url);
    if (!path || path.startsWith(this.#hooks) || /\/\.pnp\.[\w.]+$/.test(path)) return undefined;
    if (!this.#isOwn(path)) {
      if (fs.existsSync(path)) this.#reached.add(mark('opaque', 'load code from outside the repository'));
      return undefined;
    }
    if (kind) this.use(kind, path);
    return path;
  }

  #isOwn(path: string): boolean {
    return `${path}/`.startsWith(`${this.#root}/`) && !INSTALLED.test(path.slice(this.#root.length));
  }

  #placeOf(each: string): number {
    if (!this.#places.has(each)) {
      this.#places.set(each, this.#places.size);
      this.#unwritten.push(each);
    }
    return this.#places.get(each) as number;
  }
}
