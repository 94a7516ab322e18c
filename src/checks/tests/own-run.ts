import { citeOutput } from '../../core/citation.ts';
import type { HeldClaim } from '../../core/claim.ts';
import { listOf } from '../../core/words.ts';
import type { SandboxRunner } from '../../services/sandbox/command-run.ts';
import type { Evidence } from '../check.ts';
import { likelyCause, missingTool, obstacleIn } from '../no-answer.ts';
import { hasFailed } from './failures.ts';
import { nameOf, withStatus } from './results.ts';
import { SuiteRuns, type TestRun } from './suite-runs.ts';
import { planSuites, testablePaths } from './suites.ts';
import { sortEdits } from './test-edits.ts';

export interface OwnRun {
  claim: HeldClaim;
  /** What failed, which names the finding however the agent words its claim. */
  failures?: string[];
  /** Why the run settled nothing. */
  obstacle?: { isTimeout: boolean; reason: string };
}

const failuresIn = (run: TestRun): string[] => {
  const names = withStatus(run.byId, 'failed').map(([, test]) => nameOf(test));
  return names.length > 0 || !hasFailed(run) ? names : [run.command];
};

export function obstacleTo(run: TestRun): OwnRun['obstacle'] {
  const isEmpty = run.runners.length > 0 && !hasFailed(run) && withStatus(run.byId, 'passed').length === 0;
  const reason =
    (obstacleIn(run) ?? missingTool(run))?.reason ??
    (hasFailed(run) ? likelyCause(run) : (run.endedEarly ?? (isEmpty ? 'No test ran.' : undefined)));
  return reason === undefined ? undefined : { isTimeout: run.obstacle?.kind === 'timeout', reason };
}

async function settleWith(suiteRuns: SuiteRuns, claim: HeldClaim, seconds: () => number): Promise<OwnRun | undefined> {
  const { tree } = suiteRuns.evidence.change;
  const head = await suiteRuns.run(tree, 'Running the tests', { timeoutSeconds: seconds() });
  const obstacle = obstacleTo(head);
  if (obstacle) {
    suiteRuns.sandbox.forget([head]);
    return { claim, obstacle };
  }
  if (!hasFailed(head)) return undefined;
  // Where the agent saw a pass, or spoke of a part, a failure that the base has too does not contradict it.
  const countsOnlyNew =
    claim.status === 'stale' || claim.breadth === 'some' || (claim.hasRun && claim.breadth !== 'all');
  const base = countsOnlyNew
    ? await suiteRuns.run(suiteRuns.baseTree, 'Running the tests on the base', { timeoutSeconds: seconds() })
    : undefined;
  const old = base?.obstacle ? failuresIn(head) : base ? failuresIn(base) : [];
  const suspects = failuresIn(head).filter((name) => !old.includes(name));
  const again =
    suspects.length > 0
      ? await suiteRuns.run(tree, 'Running the tests again', { again: true, timeoutSeconds: seconds() })
      : undefined;
  const failures = again?.obstacle ? suspects : suspects.filter((name) => again && failuresIn(again).includes(name));
  if (failures.length === 0) return { claim };
  const named = head.tests.length > 0 ? `: ${listOf(failures.map((name) => `"${name}"`))}` : '';
  const message = withStatus(head.byId, 'failed').find(([, test]) => nameOf(test) === failures[0])?.[1].message;
  const evidence = [
    message ? citeOutput(head.command, message, 'start') : citeOutput(head.command, head.output, 'end'),
  ];
  return {
    failures,
    claim: {
      ...claim,
      status: 'contradicted',
      reason: `Readback ran \`${head.command}\`, and it fails${named}.`,
      evidence,
    },
  };
}

/** Settles a claim that the tests pass by running them. `seconds` gives the time that the next run may take. */
export async function settleByRunning(
  evidence: Evidence,
  sandbox: SandboxRunner,
  claim: HeldClaim,
  seconds: () => number,
): Promise<OwnRun> {
  const changed = await testablePaths(evidence);
  const paths =
    changed.length > 0 ? changed : (await evidence.reader.after.list('')).filter((name) => !name.endsWith('/'));
  const { suites } = await planSuites(evidence, paths);
  if (suites.length === 0) return { claim };
  const edits = await sortEdits(evidence, suites);
  for (const suite of suites) {
    const settled = await settleWith(new SuiteRuns(evidence, sandbox, suite, edits), claim, seconds);
    if (settled) return settled;
  }
  const reason = `Readback ran ${listOf(suites.map(({ command }) => `\`${command}\``))}, and it passes.`;
  return { claim: { ...claim, status: 'supported', reason, evidence: [] } };
}
