import { basename, dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { unhook, wantedFiles } from '../../results/injected/shared/hook-files.ts';
import { declaresTests } from '../../results/injected/shared/node-test-files.ts';
import { describeError, type Recorder, startRecording } from '../../results/injected/shared/record.ts';

interface EventData {
  name: string;
  nesting: number;
  file?: string;
  line?: number;
  skip?: boolean | string;
  todo?: boolean | string;
  expectFailure?: boolean | string;
  message?: string;
  details?: { type?: string; error?: { cause?: unknown; failureType?: string } };
}

const hooks: string = dirname(fileURLToPath(import.meta.url));
const recorder: Recorder = startRecording(hooks, 'node-test');
const isWanted: (file: string) => boolean = wantedFiles(hooks);

// When each file gets a process of its own, that process needs the preload, and unhooks itself.
const flags: string = `${process.execArgv.join(' ')} ${process.env.NODE_OPTIONS}`;
if (!process.execArgv.includes('--test') || /test-isolation[= ]none/.test(flags)) unhook(hooks);

function fileOf({ file }: EventData): string | undefined {
  return file?.startsWith('file:') ? fileURLToPath(file) : file && resolve(file);
}

function messageOf({ details }: EventData): string | undefined {
  return details?.error && describeError(details.error.cause ?? details.error);
}

/** Node reports a file as a test when it showed no tests, or failed outside them. */
function recordFile(file: string, failed: boolean, message: string | undefined): void {
  if (!isWanted(file)) return;
  if (!declaresTests(file))
    recorder.test({ file, title: [basename(file)], status: failed ? 'failed' : 'passed', message });
  else if (failed) recorder.test({ file, title: [], status: 'failed', message });
  else recorder.hollow();
}

function recordTest(data: EventData, title: string[], failed: boolean): void {
  const failedItself = failed && data.details?.error?.failureType !== 'subtestsFailed';
  if (data.details?.type === 'suite' && !failedItself) return;
  const isExcused = [data.skip, data.todo, data.expectFailure].some((mark) => mark !== undefined && mark !== false);
  const outcome = failed ? 'failed' : 'passed';
  const status = isExcused ? 'skipped' : outcome;
  recorder.test({
    file: fileOf(data),
    folder: process.cwd(),
    title,
    status,
    line: data.line,
    message: messageOf(data),
  });
}

export default async function* report(
  events: AsyncIterable<{ type: string; data: EventData }>,
): AsyncGenerator<string> {
  const open: string[] = [];
  const stderr = new Map<string | undefined, string>();
  for await (const { type, data } of events) {
    if (type === 'test:start') open[data.nesting] = data.name;
    if (type === 'test:stderr')
      stderr.set(fileOf(data), `${stderr.get(fileOf(data)) ?? ''}${data.message}`.slice(-4000));
    // The run's own plan follows its last test. With --test-force-exit, the stream's end never arrives.
    if (type === 'test:plan' && data.nesting === 0 && !data.file) recorder.end();
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    const file = fileOf(data);
    const failed = type === 'test:fail';
    if (data.nesting === 0 && file === resolve(data.name))
      recordFile(file, failed, stderr.get(file) ?? messageOf(data));
    else recordTest(data, [...open.slice(0, data.nesting), data.name], failed);
  }
  recorder.end();
  yield '';
}
