import { existsSync, writeFileSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { foldersAbove } from '../detection/project-files.ts';
import { hookPath, installShim, realRoot, recordFiles } from '../results/hooks.ts';
import { appendLine, linesOf } from '../results/lines.ts';
import { mergeResults, readEach } from '../results/merge.ts';
import type { Finished, Runner, Stage } from '../results/runner.ts';
import type { TestResult, TestResults } from '../results/test-run.ts';
import { compareText, rootStripper } from '../results/tidy.ts';
import { type GoEvent, parseGoEvent } from './events.ts';

interface SourceLine {
  file: string;
  line: number;
}

/** Where each test function of a package is declared, which Go's events do not say. */
async function findGoTests(copy: string, folder: string): Promise<Map<string, SourceLine>> {
  const places = new Map<string, SourceLine>();
  const names = await readdir(join(copy, folder)).catch(() => []);
  for (const name of names.filter((candidate) => candidate.endsWith('_test.go'))) {
    const file = posix.join(folder, name);
    const text = await readFile(join(copy, file), 'utf8').catch(() => '');
    for (const [index, line] of text.split('\n').entries()) {
      const test = line.match(/^func ((?:Test|Example|Fuzz)[^\s(]*)\(/)?.[1];
      if (test) places.set(test, { file, line: index + 1 });
    }
  }
  return places;
}

interface Outcome {
  status?: TestResult['status'];
  output: string;
  printedPass?: boolean;
}

interface Package extends Outcome {
  tests: Map<string, Outcome>;
  failedBuild?: string;
}

interface GoRun {
  /** Module path and folder. */
  modules: [string, string][];
  packages: Map<string, Package>;
  buildOutput: Map<string, string>;
  exitCode?: number;
}

const STATUSES: Record<string, TestResult['status']> = { pass: 'passed', fail: 'failed', skip: 'skipped' };
const FRAMING = /^\s*(=== [A-Z]+ |--- (PASS|FAIL|SKIP): )|^(FAIL|PASS)(\t|$)/;

function applyEvent(run: GoRun, { Action, Package: path, Test, Output, ImportPath, FailedBuild }: GoEvent): void {
  const text = Output?.replace(/\n$/, '');
  if (ImportPath && text) run.buildOutput.set(ImportPath, appendLine(run.buildOutput.get(ImportPath) ?? '', text));
  if (!path || Test?.startsWith('Benchmark')) return;
  const goPackage: Package = run.packages.get(path) ?? { output: '', tests: new Map() };
  run.packages.set(path, goPackage);
  goPackage.failedBuild ??= FailedBuild;
  const outcome: Outcome = Test ? (goPackage.tests.get(Test) ?? { output: '' }) : goPackage;
  if (Test) goPackage.tests.set(Test, outcome);
  if (text !== undefined && !FRAMING.test(text)) outcome.output = appendLine(outcome.output, text);
  outcome.printedPass ||= text?.includes('--- PASS');
  // When a test exits with 0, Go credits it with the package's pass.
  if (Test && Action === 'pass' && !outcome.printedPass) return;
  // With -count above 1, one failure fails the test.
  if (outcome.status !== 'failed') outcome.status = STATUSES[Action] ?? outcome.status;
  if (Test && outcome.status === 'passed') outcome.output = '';
}

async function parseRun(path: string): Promise<GoRun> {
  const run: GoRun = { modules: [], packages: new Map(), buildOutput: new Map() };
  for await (const line of linesOf(path)) {
    const event = parseGoEvent(line);
    if (event) {
      applyEvent(run, event);
      continue;
    }
    const [, module, folder] = line.match(/^readback-module (\S+) (.+)$/) ?? [];
    if (module && folder) run.modules.push([module, folder]);
    // Before Go 1.24, a failed build is told in plain text.
    const unbuilt = line.match(/^FAIL\s+(\S+) \[(build|setup) failed\]/)?.[1];
    if (unbuilt) applyEvent(run, { Action: 'fail', Package: unbuilt });
    if (line.startsWith('readback-exit ')) run.exitCode = Number(line.split(' ')[1]);
  }
  run.modules.sort(([left], [right]) => right.length - left.length);
  return run;
}

/** Before Go 1.24 the compiler writes to stderr, under a line that names the package. */
async function compilerText(outputFile: string, importPath: string): Promise<string> {
  let text = '';
  let inside = false;
  for await (const line of linesOf(outputFile)) {
    if (/^(# |\{|FAIL)/.test(line))
      inside = line.startsWith('# ') && line.split(' ')[1]?.replace(/_test$/, '') === importPath;
    else if (inside) text = appendLine(text, line);
  }
  return text;
}

function withoutGoroutines(output: string): string {
  return output.replace(/\n(goroutine \d+ |\[signal )[\s\S]*/, '').replace(/^ {4}/gm, '');
}

async function testsOf(stage: Stage, group: string, goPackage: Package): Promise<TestResults> {
  const places = await findGoTests(stage.copy, group);
  const results: TestResults = { runners: ['go'], tests: [] };
  for (const [name, { status, output }] of goPackage.tests) {
    const title = name.split('/');
    const place = places.get(title[0] ?? '');
    const line = place && output.split(`${posix.basename(place.file)}:`)[1]?.match(/^\d+/)?.[0];
    // A test without an end was running when its process died.
    if (!status && goPackage.status !== 'failed') {
      results.endedEarly = `go test stopped in the middle of ${name}.`;
      continue;
    }
    const message = withoutGoroutines(output || (status ? '' : goPackage.output));
    results.tests.push({
      group,
      title,
      status: status ?? 'failed',
      file: place?.file,
      line: line ? Number(line) : place?.line,
      message,
    });
  }
  // Subtests of parallel tests start in any order.
  const position = new Map([...goPackage.tests.keys()].map((name, index) => [name, index]));
  const positionOf = ({ title }: TestResult): number => position.get(title[0] ?? '') ?? 0;
  results.tests.sort((left, right) => positionOf(left) - positionOf(right));
  if (!goPackage.status) results.endedEarly ??= `go test stopped before it had finished the package in ${group}/.`;
  const showedNothing = goPackage.tests.size === 0 && !goPackage.output.includes('no tests to run');
  results.hollow = goPackage.status === 'passed' && showedNothing && places.size > 0;
  return results;
}

async function readRun(stage: Stage, finished: Finished, path: string): Promise<TestResults | undefined> {
  const run = await parseRun(path);
  const stripRoot = rootStripper(stage);
  const parts: TestResults[] = [{ runners: ['go'], tests: [] }];
  for (const [importPath, goPackage] of [...run.packages].sort(([left], [right]) => compareText(left, right))) {
    const module = run.modules.find(([name]) => `${importPath}/`.startsWith(`${name}/`));
    const group = module ? stripRoot(module[1] + importPath.slice(module[0].length)) : importPath;
    const results = await testsOf(stage, group, goPackage);
    if (goPackage.status === 'failed' && !results.tests.some(({ status }) => status === 'failed')) {
      const told = run.buildOutput.get(goPackage.failedBuild ?? '') ?? withoutGoroutines(goPackage.output);
      const message = told.trim() ? told : await compilerText(finished.outputFile, importPath);
      results.tests.push({ group, title: [], status: 'failed', message });
    }
    parts.push(results);
  }
  if (run.exitCode === undefined || (run.exitCode !== 0 && run.packages.size === 0)) {
    parts.push({ runners: ['go'], tests: [], endedEarly: 'go test stopped before it had run all of its packages.' });
  }
  return mergeResults(parts);
}

/** Go finds what it compiled by the content of the sources, so the person's cache cannot pass for the copy's build. */
function useOwnBuildCache(stage: Stage): void {
  const { GOCACHE, XDG_CACHE_HOME, HOME = '' } = stage.env;
  const source = GOCACHE ?? join(XDG_CACHE_HOME ?? join(HOME, '.cache'), 'go-build');
  const target = join(stage.cache, 'go-build');
  const isGo = (folder: string): boolean =>
    ['go.mod', 'go.work'].some((name) => existsSync(join(stage.copy, folder, name)));
  if (foldersAbove(stage.folder).some(isGo) && existsSync(source)) stage.warmCaches = [{ source, target }];
  stage.env.GOCACHE = target;
}

export const runner: Runner = {
  prepare(stage) {
    installShim(stage, 'go');
    if (stage.sandboxed) useOwnBuildCache(stage);
    const files = stage.focus?.files.filter((file) => file.endsWith('.go')) ?? [];
    if (files.length === 0) return;
    const root = realRoot(stage);
    writeFileSync(hookPath(stage, 'go-focus'), files.map((file) => `${dirname(join(root, file))}\n`).join(''));
  },
  read: (stage, finished) => readEach(recordFiles(stage, 'go'), (path) => readRun(stage, finished, path)),
};
