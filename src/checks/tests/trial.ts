import type { CommandRequest, CommandRun, Workbench } from '../../core/command-run.ts';
import type { Suite } from '../../core/test-run.ts';
import type { Evidence } from '../check.ts';
import { indexTests, type TestsById } from './results.ts';
import type { TestEdits } from './test-edits.ts';
import type { FindingContext } from './test-findings.ts';

export interface TestRun extends CommandRun {
  byId: TestsById;
}

/** One suite's runs against one change. */
export class Trial implements FindingContext {
  readonly evidence: Evidence;
  readonly edits: TestEdits;
  readonly suite: Suite;
  readonly workbench: Workbench;
  readonly runs: CommandRun[] = [];

  constructor(evidence: Evidence, workbench: Workbench, suite: Suite, edits: TestEdits) {
    this.evidence = evidence;
    this.workbench = workbench;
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

  async run(
    tree: string,
    label: string,
    options: Pick<CommandRequest, 'focus' | 'again' | 'timeoutSeconds'> = {},
  ): Promise<TestRun> {
    const run = await this.workbench.run({
      ...this.suite,
      ...options,
      tree,
      readTests: true,
      label: `${label}: ${this.command}`,
    });
    this.runs.push(run);
    return { ...run, byId: indexTests(run.tests) };
  }
}
