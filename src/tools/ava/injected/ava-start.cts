// AVA takes no reporter, so this listens to the events that its own reporters get.
import fs = require('node:fs');
import url = require('node:url');
import rewrites = require('../../results/injected/shared/arguments.ts');
import record = require('../../results/injected/shared/record.ts');

interface Detail {
  label: string;
  formatted: string;
}

interface AvaError {
  message?: string;
  stack?: string;
  source?: { line?: number };
  /** From AVA 6 on. */
  formattedDetails?: Detail[];
  formattedError?: string;
  /** Before it. */
  values?: Detail[];
  formatted?: string;
}

interface StateChange {
  type: string;
  testFile?: string;
  title?: string;
  skip?: boolean;
  todo?: boolean;
  knownFailing?: boolean;
  err?: AvaError;
}

interface RunStatus {
  emitStateChange(event: StateChange): void;
  suggestExitCode(circumstances: unknown): number;
}

const FILE_FAILURE =
  /^(hook-failed|internal-error|missing-ava-import|process-exit|shared-worker-error|uncaught-exception|unhandled-rejection|worker-failed)$/;

function describe({ type, err }: StateChange): string {
  if (!err) return type.replaceAll('-', ' ');
  const details = (err.formattedDetails ?? err.values ?? []).flatMap(({ label, formatted }) => [label, formatted]);
  const text = details.length > 0 ? [err.message, ...details] : [err.formattedError ?? err.formatted];
  return text.filter(Boolean).join('\n') || record.describeError(err);
}

function listen(status: RunStatus): void {
  const recorder = record.startRecording(__dirname, 'ava');
  const pending = new Map<string, StateChange>();
  const brokenFiles = new Set<string | undefined>();
  let timedOut = false;

  function observe(event: StateChange): void {
    const { type, testFile: file, title = '', err } = event;
    const key = `${file}\0${title}`;
    timedOut ||= type === 'timeout';
    if (type === 'selected-test') {
      if (event.skip || event.todo) recorder.test({ file, title: [title], status: 'skipped' });
      else pending.set(key, event);
    } else if (type === 'test-passed') {
      pending.delete(key);
      recorder.test({ file, title: [title], status: event.knownFailing ? 'skipped' : 'passed' });
    } else if (type === 'test-failed') {
      pending.delete(key);
      recorder.test({ file, title: [title], status: 'failed', line: err?.source?.line, message: describe(event) });
    } else if (FILE_FAILURE.test(type) && !brokenFiles.has(file)) {
      brokenFiles.add(file);
      recorder.test({ file, folder: process.cwd(), title: [], status: 'failed', message: describe(event) });
    }
  }

  const { emitStateChange, suggestExitCode } = status;
  status.emitStateChange = function (event) {
    observe(event);
    emitStateChange.call(this, event);
  };
  status.suggestExitCode = function (circumstances) {
    for (const { testFile: file, title = '' } of pending.values()) {
      if (!brokenFiles.has(file))
        recorder.test({ file, title: [title], status: 'failed', message: 'It did not finish.' });
    }
    // After a timeout AVA starts no further file.
    if (!timedOut) recorder.end();
    return suggestExitCode.call(this, circumstances);
  };
}

function rewrite(args: string[]): string[] | undefined {
  if (/^(debug|reset-cache)$/.test(args[0] ?? '')) return undefined;
  return rewrites.withOptions(rewrites.withoutWatchOrBail(args, ['-w', '--fail-fast']), ['--no-fail-fast']);
}

if (rewrites.rewriteArguments(__dirname, rewrite)) {
  const root = fs.realpathSync(process.argv[1] ?? '').replace(/(entrypoints\/)?cli\.m?js$/, '');
  void import(url.pathToFileURL(`${root}lib/run-status.js`).href).then((module) => listen(module.default.prototype));
}
