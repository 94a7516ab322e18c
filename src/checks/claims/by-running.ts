import type { HeldClaim } from '../../core/claim.ts';
import { listOf } from '../../core/words.ts';
import type { SandboxRunner } from '../../services/sandbox/command-run.ts';
import type { Evidence } from '../check.ts';
import { likelyCause } from '../no-answer.ts';
import { hasFailed, judgeFailures, whyNoAnswer } from '../tests/failures.ts';
import { nameOf } from '../tests/results.ts';
import { SuiteRuns } from '../tests/suite-runs.ts';
import { type PlannedSuite, planSuites, testablePaths } from '../tests/suites.ts';
import { sortEdits } from '../tests/test-edits.ts';

export interface Settled {
  claim: HeldClaim;
  /** What failed, which names the finding however the agent words its claim. */
  failures?: string[];
  /** Why the run settled nothing. */
  whyNot?: string;
}

/** Undefined if the suite passes. A failure is judged as the tests check judges it. */
async function settleWith(runs: SuiteRuns, { onBase }: PlannedSuite, claim: HeldClaim): Promise<Settled | undefined> {
  const head = await runs.run(runs.evidence.change.tree, 'Running the tests');
  const unsettled = (whyNot: string): Settled => {
    runs.sandbox.forget(runs.runs);
    return { claim: { ...claim, timedOut: runs.runs.some(({ obstacle }) => obstacle?.kind === 'timeout') }, whyNot };
  };
  const noAnswer = whyNoAnswer(head);
  if (noAnswer) return unsettled(noAnswer);
  if (!hasFailed(head)) return undefined;
  // An old failure contradicts no one who saw a pass or spoke of a part, nor anyone if it may be this machine's.
  const cause = likelyCause(head);
  const isPartial = claim.status === 'stale' || claim.breadth === 'some' || (claim.hasRun && claim.breadth !== 'all');
  const base =
    onBase && (isPartial || cause) ? await runs.run(runs.baseTree, 'Running the tests on the base') : undefined;
  const { findings = [], failing = [], unknown = [], sandboxCause } = await judgeFailures(runs, head, base);
  const block = findings.find(({ severity }) => severity === 'block');
  if (!block || sandboxCause) {
    const whyNot = sandboxCause ?? (isPartial ? undefined : (cause ?? unknown[0]?.reason));
    return whyNot ? unsettled(whyNot) : { claim };
  }
  const names = failing.map(nameOf);
  const named = names.length > 0 ? `: ${listOf(names.map((name) => `"${name}"`))}` : '';
  const reason = `Readback ran \`${head.command}\`, and it fails${named}.`;
  const evidence = block.evidence.filter(({ source }) => source === 'output');
  return {
    failures: names.length > 0 ? names : [head.command],
    claim: { ...claim, status: 'contradicted', reason, evidence },
  };
}

/** Settles a claim that the tests pass by running them. The tests check has mostly made those runs already. */
export async function settleByRunning(evidence: Evidence, sandbox: SandboxRunner, claim: HeldClaim): Promise<Settled> {
  const changed = await testablePaths(evidence);
  const paths =
    changed.length > 0 ? changed : (await evidence.reader.after.list('')).filter((name) => !name.endsWith('/'));
  const { suites } = await planSuites(evidence, paths);
  if (suites.length === 0) return { claim };
  const edits = await sortEdits(evidence, suites);
  for (const suite of suites) {
    const settled = await settleWith(new SuiteRuns(evidence, sandbox, suite, edits), suite, claim);
    if (settled) return settled;
  }
  // A pass says nothing of the number that was claimed.
  if (claim.kind === 'test-count') return { claim };
  const reason = `Readback ran ${listOf(suites.map(({ command }) => `\`${command}\``))}, and it passes.`;
  return { claim: { ...claim, status: 'supported', reason, evidence: [] } };
}
