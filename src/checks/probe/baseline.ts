import type { Unknown } from '../../core/verdict.ts';
import { runBase } from '../tests/base-run.ts';
import { hasFailed } from '../tests/failures.ts';
import { runHead } from '../tests/head-run.ts';
import { withStatus } from '../tests/results.ts';
import type { SuiteRuns, TestRun } from '../tests/suite-runs.ts';

/** A suite with its run on the unbroken change. */
export interface Baseline {
  suiteRuns: SuiteRuns;
  head: TestRun;
}

async function flawOf(suiteRuns: SuiteRuns, head: TestRun, onBase: boolean): Promise<string | undefined> {
  if (head.obstacle || head.endedEarly) return 'does not run to its end';
  const nonePasses = head.runners.length > 0 && withStatus(head.byId, 'passed').length === 0;
  if (!hasFailed(head)) return nonePasses ? 'runs no test' : undefined;
  const failed = withStatus(head.byId, 'failed');
  if (nonePasses || failed.length === 0 || !onBase) return 'fails';
  // Failures from before the change are set aside, or one old test would keep a project from ever being probed.
  const base = await runBase(suiteRuns, head);
  return failed.every(([id]) => base.byId.get(id)?.status === 'failed') ? undefined : 'fails';
}

/** The tests check has made the same runs, so they cost nothing here. */
export async function takeBaseline(suiteRuns: SuiteRuns, onBase: boolean): Promise<Baseline | Unknown> {
  const head = await runHead(suiteRuns);
  const flaw = await flawOf(suiteRuns, head, onBase);
  if (!flaw) return { suiteRuns, head };
  return {
    reason: `Nothing was probed, because \`${suiteRuns.command}\` ${flaw} on the unbroken code.`,
    next: 'Get the tests to pass first.',
  };
}
