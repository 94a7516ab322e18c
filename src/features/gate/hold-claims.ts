import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Evidence, Outcome } from '../../checks/check.ts';
import { claimFinding, holdFinalClaims } from '../../checks/claims/final.ts';
import { type OwnRun, settleByRunning } from '../../checks/tests/own-run.ts';
import type { HeldClaim } from '../../core/claim.ts';
import { type Finding, findingId } from '../../core/finding.ts';
import type { Unknown } from '../../core/verdict.ts';
import { count } from '../../core/words.ts';
import { openSandbox, type SandboxSetting } from '../../engine/open-sandbox.ts';
import { readJsonFile, writeJsonFile } from '../../platform/json-file.ts';

export interface Said {
  message: string;
  transcript?: string;
  /** The person asked for no test runs. */
  skipsTests: boolean;
}

export interface ClaimsOutcome extends Outcome {
  contradicted: HeldClaim[];
}

/** All runs end before the agent's own time-out for the hook does. */
const MOST_SECONDS = 270;
/** A first run may have been slow only because nothing was compiled yet. */
const RETRY_SLOW_SUITE_MS = 24 * 3600 * 1000;

const isAboutTests = ({ kind }: HeldClaim): boolean => kind === 'tests-pass' || kind === 'test-count';
const isOpen = ({ status }: HeldClaim): boolean => status === 'stale' || status === 'unverified';

async function runWithinBudget(
  setting: SandboxSetting,
  evidence: Evidence,
  claim: HeldClaim,
  signal: AbortSignal,
): Promise<OwnRun> {
  const { budgetSeconds } = evidence.settings.gate;
  const slowFile = join(setting.project.stateFolder, 'slow-suite.json');
  const slow = readJsonFile(slowFile, { version: 1, budgetSeconds: 0, time: 0 });
  if (slow.budgetSeconds >= budgetSeconds && Date.now() - slow.time < RETRY_SLOW_SUITE_MS) return { claim };
  const deadline = Date.now() + MOST_SECONDS * 1000;
  const seconds = (): number => Math.min(budgetSeconds, Math.max(1, (deadline - Date.now()) / 1000));
  const sandbox = await openSandbox(setting, { signal });
  let run: OwnRun | undefined;
  try {
    run = await settleByRunning(evidence, sandbox, claim, seconds);
  } finally {
    sandbox.close(run !== undefined && !evidence.reader.masker.hasFound);
  }
  if (run.obstacle?.isTimeout) writeJsonFile(slowFile, { ...slow, budgetSeconds, time: Date.now() });
  return run;
}

/** Holds the closing message against the record, and runs the tests where that settles a claim and is allowed. */
export async function holdClaims(
  setting: SandboxSetting,
  evidence: Evidence,
  said: Said,
  signal: AbortSignal,
): Promise<ClaimsOutcome> {
  const file = said.transcript !== undefined && existsSync(said.transcript) ? said.transcript : undefined;
  let { claims } = await holdFinalClaims({ file, finalMessage: said.message, repository: setting.project.repository });
  const { gate, tests } = evidence.settings;
  const doubted = claims.filter((claim) => isAboutTests(claim) && isOpen(claim) && !claim.isDisclosed);
  const widest = doubted.find(({ breadth }) => breadth === 'all') ?? doubted[0];
  const mayRun =
    gate.runTests &&
    tests !== false &&
    !said.skipsTests &&
    !claims.some((claim) => isAboutTests(claim) && claim.status === 'contradicted');
  const run = widest && mayRun ? await runWithinBudget(setting, evidence, widest, signal) : undefined;
  if (run && !isOpen(run.claim))
    claims = [
      run.claim,
      ...claims.filter((claim) => claim !== widest && !(doubted.includes(claim) && claim.kind === 'tests-pass')),
    ];
  const findings = claims.flatMap((claim): Finding[] => {
    const finding = claimFinding(claim);
    if (!finding) return [];
    return [
      claim === run?.claim && run.failures
        ? { ...finding, id: findingId(finding.rule, undefined, run.failures) }
        : finding,
    ];
  });
  const unknown: Unknown[] = [];
  if (run?.obstacle) {
    const reason = `The agent says that the tests pass, and Readback could not run them. ${run.obstacle.reason}`;
    unknown.push({ reason, next: 'Run them yourself.' });
  } else if (!file && claims.some(isOpen))
    unknown.push({
      reason: "The agent's claims were not checked, since it has written no transcript.",
      next: 'Check them yourself.',
    });
  return {
    summary: count(claims.length, 'claim'),
    examined: claims.length,
    findings,
    unknown,
    contradicted: claims.filter(({ status }) => status === 'contradicted'),
  };
}
