import { basename } from 'node:path';
import { recordFiles } from './hooks.ts';
import type { ProbeRecord, TestRecord } from './injected/shared/record.ts';
import { countLines, linesOf, parseJsonLine } from './lines.ts';
import { mergeResults } from './merge.ts';
import type { Finished, Stage } from './runner.ts';
import type { TestResult, TestResults } from './test-run.ts';

/** The line of the test's own file at which a stack trace says that it failed. */
export function lineInStack({ file, message = '' }: Pick<TestRecord, 'file' | 'message'>): number | undefined {
  if (!file) return undefined;
  const line = message.split(`/${basename(file)}:`)[1]?.match(/^\d+/)?.[0];
  return line ? Number(line) : undefined;
}

function resultOf(record: TestRecord): TestResult {
  const { file, title, status, message } = record;
  return {
    group: file ?? record.folder ?? '.',
    title,
    status,
    file,
    line: lineInStack(record) ?? record.line,
    message,
  };
}

async function readRun(runner: string, path: string): Promise<TestResults> {
  const tests: TestRecord[] = [];
  let ended = false;
  let damaged = false;
  let hollow = false;
  for await (const line of linesOf(path)) {
    const record = parseJsonLine<ProbeRecord>(line);
    if (record?.event === 'test' && Array.isArray(record.title)) tests.push(record);
    else if (record?.event === 'hollow') hollow = true;
    else if (record?.event === 'end') ended = true;
    else damaged = true;
  }
  tests.sort((left, right) => (left.order ?? 0) - (right.order ?? 0));
  const results: TestResults = { runners: [runner], tests: tests.map(resultOf), hollow };
  if (damaged) results.endedEarly = `Part of the results from ${runner} could not be read.`;
  else if (!ended) results.endedEarly = `${runner} stopped before it had run all of its tests.`;
  return results;
}

/**
 * Reads what Readback's own reporter or plugin wrote from inside a runner. Some runners quit before they start any
 * reporter when they find no test file; `foundNothing` is the line that they print then.
 */
export async function readRecords(
  stage: Stage,
  finished: Finished,
  runner: string,
  foundNothing?: RegExp,
): Promise<TestResults | undefined> {
  const runs: TestResults[] = [];
  for (const path of recordFiles(stage, runner.replace(':', '-'))) runs.push(await readRun(runner, path));
  const silent = runs.filter((run) => run.endedEarly && run.tests.length === 0);
  if (foundNothing && silent.length > 0 && (await countLines(finished.outputFile, foundNothing)) >= silent.length) {
    for (const run of silent) delete run.endedEarly;
  }
  return mergeResults(runs);
}
