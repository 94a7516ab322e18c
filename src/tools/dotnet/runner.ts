import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { installShim, recordFiles } from '../results/hooks.ts';
import { appendLine, linesOf } from '../results/lines.ts';
import { readEach } from '../results/merge.ts';
import { findProgram } from '../results/programs.ts';
import type { Runner } from '../results/runner.ts';
import type { TestResult, TestResults } from '../results/test-run.ts';
import { compareText } from '../results/tidy.ts';
import type { TrxReport } from './trx.ts';

const ENDED_EARLY = '`dotnet test` stopped before it had run all of its tests.';
const BUILD_ERROR = /^\s*(\/.+?)(?:\((\d+),[\d,]+\))? ?: error (\w+: .*?)(?: \[(\/.+?proj)(?:::.*)?\])?$/;

/** What only the output tells: projects that did not build, and test processes that died. */
async function readLog(path: string): Promise<TestResults> {
  const unbuilt = new Map<string, TestResult>();
  let died = false;
  let ended = false;
  for await (const text of linesOf(path)) {
    died ||= /^(The active test run was aborted|Test Run Aborted)/.test(text);
    ended ||= text.startsWith('readback-exit ');
    const [, file = '', line, message, project = file] = BUILD_ERROR.exec(text) ?? [];
    if (!message || !project.endsWith('proj')) continue;
    // An assembly is named after its project, unless the project says otherwise.
    const group = project.replace(/^.*\/|\.\w+$/g, '');
    const failure: TestResult = unbuilt.get(group) ?? { group, title: [], status: 'failed', file, line: Number(line) };
    if (!failure.message?.includes(message)) failure.message = appendLine(failure.message ?? '', message);
    unbuilt.set(group, failure);
  }
  return { runners: ['dotnet'], tests: [...unbuilt.values()], ...((died || !ended) && { endedEarly: ENDED_EARLY }) };
}

export const runner: Runner = {
  prepare(stage) {
    const { env } = stage;
    if (!findProgram('dotnet', env)) return;
    installShim(stage, 'dotnet');
    // Build servers outlive the command, and the terminal logger rewrites its output.
    Object.assign(env, { MSBUILDDISABLENODEREUSE: '1', UseSharedCompilation: 'false', MSBUILDTERMINALLOGGER: 'off' });
    if (!stage.offline) return;
    // Restoring then needs no feed: the packages that the person has are one, and the audit is a download.
    const packages = env.NUGET_PACKAGES ?? join(env.HOME ?? homedir(), '.nuget', 'packages');
    if (existsSync(packages)) env.RestoreSources ??= packages;
    env.NuGetAudit = 'false';
  },

  async read(stage, finished) {
    const log = await readEach(recordFiles(stage, 'dotnet'), readLog);
    if (!log) return undefined;
    const { readTrx } = await import('./trx.ts');
    const reports: TrxReport[] = [];
    for (const file of await finished.createdFiles())
      if (file.endsWith('.trx')) reports.push(await readTrx(join(stage.copy, file)));
    // Another test platform writes no report, which leaves the exit code.
    if (reports.length + log.tests.length === 0 && !log.endedEarly) return undefined;
    // Each target framework repeats the tests, which are then told apart by their order.
    reports.sort((left, right) => compareText(left.assembly, right.assembly));
    return {
      ...log,
      tests: [...log.tests, ...reports.flatMap(({ tests }) => tests)],
      ...(reports.some(({ isWhole }) => !isWhole) && { endedEarly: ENDED_EARLY }),
    };
  },
};
