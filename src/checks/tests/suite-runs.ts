import type { CommandRequest, CommandRun, SandboxRunner } from '../../services/sandbox/command-run.ts';
import type { SuiteMaps } from '../../services/selection/map-store.ts';
import type { Selector } from '../../services/selection/select.ts';
import { unitOf } from '../../services/selection/units.ts';
import type { Skip, Suite, TestResult } from '../../tools/results/test-run.ts';
import { compareText } from '../../tools/results/tidy.ts';
import type { Evidence } from '../check.ts';
import { indexTests, type TestsById } from './results.ts';
import { sortEdits, type TestEdits } from './test-edits.ts';
import type { FindingContext } from './test-findings.ts';

export interface TestRun extends CommandRun {
  byId: TestsById;
  /** Those of its tests that did not run, and whose results come from another run. */
  carried?: ReadonlySet<TestResult>;
  /** The test files that it was told to start with. */
  first?: string[];
}

export type RunOptions = Pick<
  CommandRequest,
  'focus' | 'skip' | 'again' | 'recordsReach' | 'timeoutSeconds' | 'watchPorts' | 'watchFiles' | 'without'
>;

/** Tests to leave out, with the results that stand in for them. */
export interface Known extends Skip {
  tests: readonly TestResult[];
}

/** Whether each test's result is there, and those results explain the exit code. */
export function isAccountedFor(run: CommandRun): boolean {
  const isExplained = run.exitCode === 0 || run.tests.some(({ status }) => status === 'failed');
  return run.runners.length > 0 && isExplained && !run.obstacle && !run.endedEarly && !run.withoutHooks;
}

export function withCarried(run: CommandRun, carried: readonly TestResult[]): TestRun {
  const tests = [...carried, ...run.tests].sort((left, right) => compareText(left.group, right.group));
  return { ...run, tests, byId: indexTests(tests), carried: new Set(carried) };
}

/** One suite's runs against one change. */
export class SuiteRuns implements FindingContext, Selector {
  readonly evidence: Evidence;
  edits: TestEdits;
  readonly suite: Suite;
  readonly sandbox: SandboxRunner;
  readonly runs: CommandRun[] = [];
  /** Modules that stay out of every run, since the change cannot reach them. */
  unreachedModules: string[] = [];

  constructor(evidence: Evidence, sandbox: SandboxRunner, suite: Suite, edits: TestEdits) {
    this.evidence = evidence;
    this.sandbox = sandbox;
    this.suite = suite;
    this.edits = edits;
  }

  get reader(): Evidence['reader'] {
    return this.evidence.reader;
  }

  get command(): string {
    return this.suite.command;
  }

  get baseTree(): string {
    return this.evidence.change.baseTree;
  }

  get maps(): SuiteMaps {
    return this.sandbox.mapsOf(this.suite);
  }

  /** Keeps its runs out of the cache and the map. */
  forget(): void {
    this.sandbox.forget(this.runs);
    this.maps.made = undefined;
  }

  /** What a runner collected holds tests, wherever it lies. */
  async learnRolesFrom({ tests }: TestRun): Promise<void> {
    const collected = new Set(tests.map(({ file, group }) => file ?? group));
    if (await this.reader.settleRoles(collected)) this.edits = await sortEdits(this.evidence, [this.suite]);
  }

  async run(tree: string, label: string, options: RunOptions = {}): Promise<TestRun> {
    const units = [...this.unreachedModules, ...(options.skip?.units ?? [])].sort();
    const run = await this.sandbox.run({
      ...this.suite,
      ...options,
      skip: units.length > 0 ? { ...options.skip, units } : undefined,
      tree,
      readTests: true,
      // Nobody is shown the output of a run with a time of its own, such as one on code broken on purpose.
      keepsLog: options.timeoutSeconds === undefined,
      label: `${label}: ${this.command}`,
    });
    this.runs.push(run);
    return { ...run, byId: indexTests(run.tests), first: options.skip?.first };
  }

  /** Runs all that is not `known`. A command that cannot do with a part, as for a coverage threshold, runs whole. */
  async runExcept(tree: string, label: string, known: Known, options: RunOptions = {}): Promise<TestRun> {
    const { tests, ...skip } = known;
    if (skip.units.length === 0) return this.run(tree, label, options);
    const run = await this.run(tree, label, { ...options, skip });
    if (run.obstacle) return run;
    const skipped = new Set(skip.units);
    const carried = [...indexTests(tests)].filter(([id, test]) => skipped.has(unitOf(test)) && !run.byId.has(id));
    if (!isAccountedFor(run)) return carried.length > 0 ? this.run(tree, label, options) : run;
    return withCarried(
      run,
      carried.map(([, test]) => test),
    );
  }
}
