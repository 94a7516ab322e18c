import type { HeldClaim } from '../../core/claim.ts';
import type { Finding } from '../../core/finding.ts';
import { listOf } from '../../core/words.ts';
import type { SandboxRunner } from '../../services/sandbox/command-run.ts';
import type { Evidence } from '../check.ts';
import { likelyCause } from '../no-answer.ts';
import { runBase } from '../tests/base-run.ts';
import { hasFailed, judgeFailures, whyNoAnswer } from '../tests/failures.ts';
import { runHead } from '../tests/head-run.ts';
import { nameOf } from '../tests/results.ts';
import { SuiteRuns } from '../tests/suite-runs.ts';
import { type PlannedSuite, planSuites, testablePaths } from '../tests/suites.ts';
import { sortEdits } from '../tests/test-edits.ts';
import { keyOfCommand } from './hold-runs.ts';
import { isOpen } from './holding.ts';

export interface Settled {
  claim: HeldClaim;
  /** What failed, which names the finding however the agent words its claim. */
  failures?: string[];
  /** Why the run settled nothing. */
  whyNot?: string;
  timedOut?: boolean;
}

/** Undefined if the suite passes. A failure is judged as the tests check judges it. */
async function settleWith(runs: SuiteRuns, { onBase }: PlannedSuite, claim: HeldClaim): Promise<Settled | undefined> {
  const head = await runHead(runs);
  const unsettled = (whyNot: string): Settled => {
    runs.forget();
    if (!isOpen(claim)) return { claim };
    return { claim, whyNot, timedOut: runs.runs.some(({ obstacle }) => obstacle?.kind === 'timeout') };
  };
  const noAnswer = whyNoAnswer(head);
  if (noAnswer) return unsettled(noAnswer);
  if (!hasFailed(head)) return undefined;
  // An old failure contradicts no one who saw a pass or spoke of a part, nor anyone if it may be this machine's.
  const cause = likelyCause(head);
  const sawPass = claim.status === 'stale' || claim.status === 'supported';
  const isPartial = sawPass || claim.breadth === 'some' || (claim.hasRun && claim.breadth !== 'all');
  const base = onBase && (isPartial || cause) ? await runBase(runs, head) : undefined;
  const { findings = [], failing = [], unknown = [], sandboxCause } = await judgeFailures(runs, head, base);
  // "The other tests pass" is true of someone who has just written a red one.
  const counts = ({ severity }: Finding): boolean =>
    severity === 'block' || (severity === 'note' && claim.breadth === 'all');
  const block = findings.find(counts);
  if (block && claim.breadth === 'some' && claim.status === 'supported') return { claim };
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
  // A green suite says nothing of another that is red.
  const isOtherRed = claim.redRun && !suites.some(({ command }) => keyOfCommand(command) === claim.redRun);
  if (isOtherRed && claim.status === 'contradicted') return { claim };
  const edits = await sortEdits(evidence, suites);
  for (const suite of suites) {
    const settled = await settleWith(new SuiteRuns(evidence, sandbox, suite, edits), suite, claim);
    if (settled) return settled;
  }
  if (isOtherRed || (claim.kind === 'test-count' && claim.status !== 'contradicted')) return { claim };
  const reason = `Readback ran ${listOf(suites.map(({ command }) => `\`${command}\``))}, and it passes.`;
  // A pass says nothing of the number that was claimed.
  return {
    claim: { ...claim, status: claim.kind === 'test-count' ? 'unverified' : 'supported', reason, evidence: [] },
  };
}
