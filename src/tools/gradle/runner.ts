import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { addHook, hookPath, installProbe, recordFiles } from '../results/hooks.ts';
import { readCreatedReport } from '../results/junit-files.ts';
import { appendLine, linesOf, parseJsonLine } from '../results/lines.ts';
import { mergeResults, readEach } from '../results/merge.ts';
import { findProgram } from '../results/programs.ts';
import type { Runner, Stage } from '../results/runner.ts';
import type { TestResult, TestResults } from '../results/test-run.ts';
import { rootStripper } from '../results/tidy.ts';
import { gradleHome } from './home.ts';

const INIT_SCRIPT = 'readback.init.gradle';
const FAILED_TASK = /^Execution failed for task '(.+?)'/;
const COMPILER_ERROR = /^(\/.+\.java):(\d+): error: (.*)$|^e: (?:file:\/\/)?(\/.+\.kts?):(?: \()?(\d+)\W+\d+\W+(.*)$/;

/** Nothing can stand in for `./gradlew`, so the hook is an init script, in a home that links to the person's. */
function lendHome(stage: Stage, own: string): void {
  const home = hookPath(stage, 'gradle-home');
  const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);
  // What a fresh install downloaded is there only inside the sandbox.
  const downloads = stage.fresh && stage.sandboxed ? ['caches', 'wrapper'] : [];
  const names = [...new Set([...namesIn(own), ...downloads])].filter((name) => !/^(daemon|init\.d)$/.test(name));
  const scripts = namesIn(join(own, 'init.d')).filter((name) => name !== INIT_SCRIPT);
  mkdirSync(join(home, 'init.d'), { recursive: true });
  for (const name of [...names, ...scripts.map((script) => join('init.d', script))])
    symlinkSync(join(own, name), join(home, name));
  installProbe(stage, INIT_SCRIPT, join('gradle-home', 'init.d', INIT_SCRIPT));
  stage.env.GRADLE_USER_HOME = home;
}

/** What only Gradle's own output tells: sources that did not compile, other failed tasks, and test processes that died. */
async function readLog(path: string): Promise<TestResults> {
  const unbuilt = new Map<string, TestResult>();
  const tasks = new Map<string, TestResult>();
  let task: TestResult | undefined;
  for await (const raw of linesOf(path)) {
    const line = stripVTControlCharacters(raw);
    const [, name] = FAILED_TASK.exec(line) ?? [];
    if (name) {
      task = { group: `task ${name}`, title: [], status: 'failed', message: '' };
      tasks.set(name, task);
    } else if (line.startsWith('* Try:')) task = undefined;
    else if (task) task.message = appendLine(task.message ?? '', line.replace(/^> /, ''));
    const [file, number, text] = COMPILER_ERROR.exec(line)?.slice(1).filter(Boolean) ?? [];
    if (file && !unbuilt.has(file))
      unbuilt.set(file, { group: file, title: [], status: 'failed', file, line: Number(number), message: text });
  }
  // Without a result of its own, a module that never reached its tests would hide behind any older failure.
  const unexplained = [...tasks.values()].filter(
    ({ message = '' }) =>
      !message.includes('There were failing tests') &&
      !(unbuilt.size > 0 && /Compilation (failed|error)/.test(message)),
  );
  const died = unexplained.some(({ message = '' }) => /Gradle Test Executor|Test process encountered/.test(message));
  const endedEarly = died ? 'Gradle stopped before it had run all of its tests.' : undefined;
  return { runners: [], tests: [...unbuilt.values(), ...unexplained], endedEarly };
}

export const runner: Runner = {
  prepare(stage) {
    const own = gradleHome(stage.env);
    const hasWrapper = ['', stage.folder].some((folder) => existsSync(join(stage.copy, folder, 'gradlew')));
    if (!hasWrapper && !existsSync(own) && !findProgram('gradle', stage.env)) return;
    lendHome(stage, own);
    // A daemon would outlive the copy.
    addHook(stage, 'GRADLE_OPTS', ' ', '-Dorg.gradle.daemon=false');
    if (stage.offline) writeFileSync(hookPath(stage, 'gradle-offline'), '');
  },

  async read(stage, finished) {
    const folders = new Set<string>();
    const relative = rootStripper(stage);
    let runsPrograms = false;
    for (const path of recordFiles(stage, 'gradle')) {
      for await (const line of linesOf(path)) {
        const record = parseJsonLine<{ reports?: string; runsPrograms?: boolean }>(line);
        if (record?.reports) folders.add(relative(record.reports));
        runsPrograms ||= record?.runsPrograms === true;
      }
    }
    if (folders.size === 0) return undefined;
    const files = (await finished.createdFiles()).filter((file) => file.endsWith('.xml') && folders.has(dirname(file)));
    // A build may check itself with a program of its own, which leaves only the exit code.
    if (files.length === 0 && runsPrograms) return undefined;
    const reports = await readEach(files.sort(), (file) => readCreatedReport(stage, file));
    const results = mergeResults([await readLog(finished.outputFile), reports]);
    return results && { ...results, runners: ['gradle'] };
  },
};
