import type { CommandRequest, CommandRun, SandboxRunner } from '../../services/sandbox/command-run.ts';
import type { Suite } from '../../tools/results/test-run.ts';
import type { Evidence } from '../check.ts';
import { indexTests, type TestsById } from './results.ts';
import { sortEdits, type TestEdits } from './test-edits.ts';
import type { FindingContext } from './test-findings.ts';

export interface TestRun extends CommandRun {
  byId: TestsById;
}

/** One suite's runs against one change. */
export class SuiteRuns implements FindingContext {
  readonly evidence: Evidence;
  edits: TestEdits;
  readonly suite: Suite;
  readonly sandbox: SandboxRunner;
  readonly runs: CommandRun[] = [];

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

  /** What a runner collected holds tests, wherever it lies. */
  async learnRolesFrom({ tests }: TestRun): Promise<void> {
    const collected = new Set(tests.map(({ file, group }) => file ?? group));
    if (await this.reader.settleRoles(collected)) this.edits = await sortEdits(this.evidence, [this.suite]);
  }

  async run(
    tree: string,
    label: string,
    options: Pick<CommandRequest, 'focus' | 'again' | 'timeoutSeconds' | 'watchPorts' | 'watchFiles' | 'without'> = {},
  ): Promise<TestRun> {
    const run = await this.sandbox.run({
      ...this.suite,
      ...options,
      tree,
      readTests: true,
      // Nobody is shown the output of a run with a time of its own, such as one on code broken on purpose.
      keepsLog: options.timeoutSeconds === undefined,
      label: `${label}: ${this.command}`,
    });
    this.runs.push(run);
    return { ...run, byId: indexTests(run.tests) };
  }
}
