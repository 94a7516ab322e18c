import { readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { hookPath, installShim, recordFiles, skippedModules } from '../results/hooks.ts';
import { appendLine, linesOf, parseJsonLine } from '../results/lines.ts';
import { mergeResults, readEach } from '../results/merge.ts';
import type { Runner } from '../results/runner.ts';
import type { TestResult, TestResults } from '../results/test-run.ts';
import { type LibtestCase, LibtestRun } from './libtest.ts';
import { seedTarget } from './seed.ts';

const PACKAGE_NAME = /^\[package\](?:\r?\n(?!\[).*)*?\r?\n\s*name\s*=\s*["']([\w-]+)["']/m;

/** One test program, or one crate's documentation tests. */
interface Target {
  group: string;
  source?: string;
  runs: LibtestRun[];
  /** What it printed outside libtest's own report, and whether Cargo called it failed. */
  output: string;
  failed: boolean;
}

interface CargoLog {
  workspace: string;
  targets: Target[];
  buildErrors: string;
  unbuiltCrates: Set<string>;
  exitCode?: number;
}

interface Artifact {
  executable?: string | null;
  target?: { src_path: string };
}

function startOfTarget(line: string, sources: Map<string, string>): Target | undefined {
  const crate = line.match(/^ {3}Doc-tests (\S+)$/)?.[1];
  if (crate) return { group: `${crate} (doc-tests)`, runs: [], output: '', failed: false };
  const [, path, program] =
    line.match(/^ {5}Running (?:unittests )?(.+?) \(.*?([^/]+-[0-9a-f]{16}(?:\.\w+)?)\)$/) ?? [];
  if (!path || !program) return undefined;
  const source = sources.get(program);
  // Once Cargo has listed its programs, any other one belongs to a Cargo that a test started.
  if (!source && sources.size > 0) return undefined;
  return {
    group: source ?? `${program.replace(/-[0-9a-f]{16}.*/, '')} (${path})`,
    source,
    runs: [],
    output: '',
    failed: false,
  };
}

function readTargetLine(target: Target, line: string): void {
  const run = target.runs.at(-1);
  const announced = line.match(/^running (\d+) tests?$/)?.[1];
  if (/^error: (doc)?test failed/.test(line)) target.failed = true;
  if (run && !run.ended) run.read(line);
  else if (announced) target.runs.push(new LibtestRun(Number(announced)));
  if (!/^(test |running \d)/.test(line)) target.output = appendLine(target.output, line);
}

async function parseLog(path: string): Promise<CargoLog> {
  const log: CargoLog = { workspace: '', targets: [], buildErrors: '', unbuiltCrates: new Set() };
  const sources = new Map<string, string>();
  let inError = false;
  for await (const raw of linesOf(path)) {
    const line = stripVTControlCharacters(raw);
    const current = log.targets.at(-1);
    const next = startOfTarget(line, sources);
    if (next) log.targets.push(next);
    else if (line.startsWith('readback-exit ')) log.exitCode = Number(line.split(' ')[1]);
    else if (current) readTargetLine(current, line);
    else if (line.startsWith('readback-workspace ')) log.workspace = dirname(line.slice(line.indexOf(' ') + 1));
    else if (line.startsWith('{"reason":')) {
      const { executable, target } = parseJsonLine<Artifact>(line) ?? {};
      if (executable && target) sources.set(basename(executable), target.src_path);
    } else {
      const crate = line.match(/^error: could not compile `([^`]+)`/)?.[1];
      if (crate) log.unbuiltCrates.add(crate);
      if (/^(error|warning|\s+Compiling )/.test(line)) inError = line.startsWith('error') && !crate;
      if (inError) log.buildErrors = appendLine(log.buildErrors, line);
    }
  }
  return log;
}

function resultOf({ name, status, output }: LibtestCase, { group, source }: Target, workspace: string): TestResult {
  // Newer versions print the thread's id, which differs from run to run.
  const message = output.replace(/^(thread '.*') \(\d+\)/gm, '$1').replace(/^stack backtrace:[\s\S]*/m, '');
  const [, docFile, item, docLine] = name.match(/^(.+?) - (.*?) ?\(line (\d+)\)$/) ?? [];
  if (docFile) {
    return {
      group,
      title: item ? [docFile, item] : [docFile],
      status,
      file: resolve(workspace, docFile),
      line: Number(docLine),
      message,
    };
  }
  const [, file, line] = output.match(/panicked at ([^/].*?):(\d+):\d+/) ?? [];
  const place = file ? { file: resolve(workspace, file), line: Number(line) } : { file: source };
  return { group, title: name.split('::'), status, ...place, message };
}

function resultsOf(target: Target, workspace: string): TestResults {
  const tests = target.runs
    .flatMap((run) => run.cases)
    // Tests run side by side, and are printed as they finish.
    .sort((left, right) => left.name.localeCompare(right.name, 'en', { numeric: true }))
    .map((test) => resultOf(test, target, workspace));
  if (target.failed && !tests.some(({ status }) => status === 'failed')) {
    tests.push({ group: target.group, title: [], status: 'failed', file: target.source, message: target.output });
  }
  const results: TestResults = { runners: ['cargo'], tests, hollow: target.runs.length === 0 && !target.failed };
  if (target.runs.some((run) => !run.complete))
    results.endedEarly = 'A test program of cargo test stopped before it had run all of its tests.';
  return results;
}

async function readRun(path: string): Promise<TestResults | undefined> {
  const { workspace, targets, buildErrors, unbuiltCrates, exitCode } = await parseLog(path);
  const [, file, line] = buildErrors.match(/^\s*--> (.+?):(\d+):\d+/m) ?? [];
  const place = file ? { file: resolve(workspace, file), line: Number(line) } : {};
  const build: TestResults = {
    runners: ['cargo'],
    tests: [...unbuiltCrates].map((group) => ({ group, title: [], status: 'failed', ...place, message: buildErrors })),
  };
  if (exitCode === undefined || (exitCode !== 0 && targets.length + unbuiltCrates.size === 0)) {
    build.endedEarly = 'cargo test stopped before it had run all of its targets.';
  }
  return mergeResults([build, ...targets.map((target) => resultsOf(target, workspace))]);
}

export const runner: Runner = {
  prepare(stage) {
    installShim(stage, 'cargo');
    const target = join(stage.cache, 'cargo-target');
    seedTarget(stage, target);
    stage.env.CARGO_TARGET_DIR = target;
    const names = skippedModules(stage, 'Cargo.toml').flatMap(
      (folder) => PACKAGE_NAME.exec(readFileSync(join(stage.copy, folder, 'Cargo.toml'), 'utf8'))?.[1] ?? [],
    );
    if (names.length > 0)
      writeFileSync(hookPath(stage, 'cargo-skip'), names.map((name) => `--exclude=${name}`).join(' '));
    if (stage.offline) stage.env.CARGO_NET_OFFLINE = 'true';
  },
  read: (stage) => readEach(recordFiles(stage, 'cargo'), readRun),
};
