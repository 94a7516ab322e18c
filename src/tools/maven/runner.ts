import { writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { addHook, hookPath, installShim, recordFiles, skippedModules } from '../results/hooks.ts';
import { readCreatedReport } from '../results/junit-files.ts';
import { appendLine, linesOf } from '../results/lines.ts';
import { mergeResults, readEach } from '../results/merge.ts';
import type { Runner } from '../results/runner.ts';
import type { TestResult, TestResults } from '../results/test-run.ts';

const REPORT = /(^|\/)(surefire|failsafe)-reports\/TEST-[^/]*\.xml$/;
const TEST_TROUBLE = /^(There (are|were) test failures|There was a timeout|\s*$)|forked (VM|process)/;
const FAILED_MODULE = /^\[ERROR\] Failed to execute goal (?:\S+ \(.*?\) )?on project ([^\s:]+): (.*)$/;

/** What only Maven's own output tells: sources and modules that did not build, and test processes that died. */
async function readLog(path: string): Promise<TestResults> {
  const unbuilt = new Map<string, TestResult>();
  const modules = new Map<string, string>();
  let died = false;
  let ended = false;
  for await (const raw of linesOf(path)) {
    const line = stripVTControlCharacters(raw);
    died ||= /The forked VM terminated|There was a timeout|There was an error in the forked process/.test(line);
    ended ||= line.startsWith('readback-exit ');
    const [, module, cause] = line.match(FAILED_MODULE) ?? [];
    if (module && cause) modules.set(module, cause.replace(/ -> \[Help \d+\]$/, ''));
    const [, file, number, text] = line.match(/^\[ERROR\] (\/.+\.java):\[(\d+),\d+\] (.*)$/) ?? [];
    if (!file || !text) continue;
    const failure: TestResult = unbuilt.get(file) ?? {
      group: file,
      title: [],
      status: 'failed',
      file,
      line: Number(number),
    };
    if (!failure.message?.includes(text)) failure.message = appendLine(failure.message ?? '', text);
    unbuilt.set(file, failure);
  }
  const results: TestResults = { runners: ['maven'], tests: [...unbuilt.values()] };
  // Without a result of its own, a module that never reached its tests would hide behind any older failure.
  for (const [module, message] of modules) {
    const isExplained = (unbuilt.size > 0 && /^Compilation failure/.test(message)) || TEST_TROUBLE.test(message);
    if (!isExplained) results.tests.push({ group: `module ${module}`, title: [], status: 'failed', message });
  }
  if (died || !ended) results.endedEarly = 'Maven stopped before it had run all of its tests.';
  return results;
}

export const runner: Runner = {
  prepare(stage) {
    installShim(stage, 'mvn');
    const skipped = skippedModules(stage, 'pom.xml').map(
      (folder) => `!./${posix.relative(`/${stage.folder}`, `/${folder}`)}`,
    );
    if (skipped.length > 0) writeFileSync(hookPath(stage, 'maven-skip'), skipped.join());
    if (!stage.offline) return;
    writeFileSync(hookPath(stage, 'maven-offline'), '');
    // For ./mvnw, which no shim can stand in for. Maven reads it from version 3.9.
    addHook(stage, 'MAVEN_ARGS', ' ', '--offline');
  },

  async read(stage, finished) {
    const log = await readEach(recordFiles(stage, 'maven'), readLog);
    if (!log) return undefined;
    const reports = (await finished.createdFiles()).filter((file) => REPORT.test(file)).sort();
    const results = mergeResults([log, await readEach(reports, (file) => readCreatedReport(stage, file))]);
    return results && { ...results, runners: ['maven'] };
  },
};
