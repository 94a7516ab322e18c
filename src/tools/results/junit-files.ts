import { createReadStream, existsSync } from 'node:fs';
import { basename, isAbsolute, join, posix } from 'node:path';
import { type Dialect, JunitReader } from './junit.ts';
import type { Stage } from './runner.ts';
import type { TestResult, TestResults } from './test-run.ts';

const JVM_REPORT = /^(?:(.*)\/)?(?:target\/(?:surefire|failsafe)-reports|build\/test-results)\//;

/** Undefined for XML of another kind. A file that has to be a report counts even when it is empty or unreadable. */
export async function readJunitFile(
  stage: Stage,
  path: string,
  mustBeReport: boolean,
  dialect?: Dialect,
): Promise<TestResults | undefined> {
  const reader = await JunitReader.create(dialect);
  try {
    for await (const chunk of createReadStream(path, 'utf8') as AsyncIterable<string>) {
      reader.write(chunk);
      if (reader.isReport === false) return undefined;
    }
  } catch {
    // The reader has not seen the document's end, and says so.
  }
  if (!reader.isReport && !mustBeReport) return undefined;
  const results = reader.results(basename(path));
  for (const test of results.tests)
    if (test.file && !isAbsolute(test.file)) test.file = posix.join(stage.folder, test.file);
  return results;
}

/** Two modules may each have a class of the same name, and the report names no source file. */
function placeInModule(stage: Stage, module: string, test: TestResult): TestResult {
  const file = ['java', 'kotlin', 'groovy']
    .map((language) =>
      posix.join(
        module,
        'src/test',
        language,
        `${test.group.replaceAll('.', '/')}.${language === 'kotlin' ? 'kt' : language}`,
      ),
    )
    .find((candidate) => existsSync(join(stage.copy, candidate)));
  const line = file && test.message?.split(`(${posix.basename(file)}:`)[1]?.match(/^\d+/)?.[0];
  return {
    ...test,
    group: module ? `${module}:${test.group}` : test.group,
    file,
    line: line ? Number(line) : undefined,
  };
}

/** Reads a file that the command created in the copy; `file` is relative to the root. */
export async function readCreatedReport(stage: Stage, file: string): Promise<TestResults | undefined> {
  const results = await readJunitFile(
    stage,
    join(stage.copy, file),
    /^(TEST-.*|junit.*)\.xml$/.test(posix.basename(file)),
  );
  const jvm = file.match(JVM_REPORT);
  return results && jvm
    ? { ...results, tests: results.tests.map((test) => placeInModule(stage, jvm[1] ?? '', test)) }
    : results;
}
