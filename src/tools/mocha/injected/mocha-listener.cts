// Mocha takes one reporter only, so this listens to its runner and leaves the project's reporter in place.
import fs = require('node:fs');
import modules = require('node:module');
import hookFiles = require('../../results/injected/shared/hook-files.ts');
import reach = require('../../results/injected/shared/reach-recorder.ts');
import record = require('../../results/injected/shared/record.ts');
import sharing = require('./shared/one-process.ts');

interface Runnable {
  title: string;
  file?: string;
  parent?: Runnable;
  titlePath?(): string[];
  fullTitle(): string;
}

interface Suite {
  suites: (Suite & Runnable)[];
  tests: Runnable[];
}

type Method = (this: object, ...args: unknown[]) => unknown;
type Class = { prototype: Record<string, Method | undefined> };

const STATUSES = new Map<unknown, record.TestRecord['status']>([
  ['pass', 'passed'],
  ['fail', 'failed'],
  ['pending', 'skipped'],
]);

function wrap(
  { prototype }: Class,
  name: string,
  around: (self: object, args: unknown[], original: Method) => unknown,
): void {
  const original = prototype[name];
  if (!original) return;
  prototype[name] = function (...args) {
    return around(this, args, original);
  };
}

/** Every file is still loaded, because any of them may hold hooks that the others need. */
function narrow(root: Suite): void {
  const isWanted = hookFiles.wantedFiles(__dirname);
  const focus = hookFiles.focusedFiles(__dirname);
  root.suites = root.suites.filter(({ file }) => !file || isWanted(file));
  // What a test outside any suite reaches is not recorded for its file.
  root.tests = root.tests.filter(({ file }) => !file || focus?.includes(file) !== false);
}

/** Gives a function to call with each event of the run. */
function recordReach(): (runner: object, event: string, suite: Runnable) => void {
  const recorder = reach.ReachRecorder.start(__dirname, 'functions')?.watchOutside();
  const files = recorder && new sharing.OneProcess(recorder);
  return (runner, event, suite) => {
    if ((runner as { isParallelMode?(): boolean }).isParallelMode?.()) return;
    const isOutermost = suite?.parent !== undefined && suite.parent.parent === undefined;
    if (event === 'end' || (event === 'suite' && isOutermost)) files?.outsideFiles();
    else if (event === 'suite end' && isOutermost && suite.file) files?.endFile(suite.file);
  };
}

function listen(Mocha: Class & { Runner: Class; Suite: Class }): void {
  const recorder = record.startRecording(__dirname, 'mocha');
  const noteReach = recordReach();
  const folder = process.cwd();
  let outermost: object | undefined;
  let loading: string | undefined;

  function recordLoadFailure(error: unknown): void {
    if (!outermost)
      recorder.test({ file: loading, folder, title: [], status: 'failed', message: record.describeError(error) });
  }

  process.on('uncaughtExceptionMonitor', recordLoadFailure);
  wrap(Mocha, 'loadFilesAsync', (self, args, original) =>
    (original.apply(self, args) as Promise<void>).catch((error: unknown) => {
      recordLoadFailure(error);
      throw error;
    }),
  );
  wrap(Mocha.Suite, 'emit', (self, args, original) => {
    if (args[0] === 'pre-require' && typeof args[2] === 'string') loading = args[2];
    return original.apply(self, args);
  });
  // Stopping at the first failure would let an old failure hide a new one.
  wrap(Mocha.Suite, 'bail', (self, args, original) =>
    original.apply(self, args.length > 0 && !outermost ? [false] : args),
  );
  wrap(Mocha.Runner, 'emit', (self, args, original) => {
    const [event, runnable, error] = args as [string, Runnable, unknown];
    if (event === 'start' && !outermost) {
      outermost = self;
      narrow((self as { suite: Suite }).suite);
    }
    if (self === outermost) noteReach(self, event, runnable);
    const status = STATUSES.get(event);
    if (self === outermost && status) {
      const file = runnable.file ?? runnable.parent?.file ?? undefined;
      const title = runnable.titlePath?.() ?? [runnable.fullTitle()];
      recorder.test({ file, folder, title, status, message: error ? record.describeError(error) : undefined });
    }
    if (self === outermost && event === 'end') recorder.end();
    return original.apply(self, args);
  });
}

// In parallel mode the workers load this too, and their events reach the main process anyway.
const entry: string = process.argv[1] ?? '';
if (!/\/worker\.c?js$/.test(entry)) {
  const mocha = modules.createRequire(fs.realpathSync(entry))('mocha');
  listen(mocha.default ?? mocha);
}
