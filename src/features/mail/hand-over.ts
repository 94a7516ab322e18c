import { existsSync } from 'node:fs';
import { claimsCheck } from '../../checks/claims/index.ts';
import { withOpenChange } from '../../engine/open-change.ts';
import { withSandbox } from '../../engine/open-sandbox.ts';
import type { Project } from '../../services/project.ts';
import type { SandboxRunner } from '../../services/sandbox/command-run.ts';
import { whyNotSealedHere } from '../../services/sandbox/places/open.ts';
import type { MeasuredClaim } from './message.ts';

/** The sender waits for this, and an agent's shell gives up on a command after about two minutes. */
const MOST_SECONDS = 60;
const MOST_CLAIMS = 10;

/** Holds what a message says of tests, commits and files against the sender's record, git and a run of the tests. */
export function measureClaims(
  project: Project,
  text: string,
  transcript: string | undefined,
): Promise<MeasuredClaim[]> {
  return withOpenChange(project, async (opened) => {
    const { taken, reader, rules, settings } = opened;
    const { runTests, budgetSeconds } = settings.gate;
    const hold = async (sandbox?: SandboxRunner): Promise<MeasuredClaim[]> => {
      const record = transcript && existsSync(transcript) ? transcript : undefined;
      const evidence = { change: taken.change, reader, ...rules, liveMessage: text, transcript: record, sandbox };
      const outcome = await claimsCheck.run(evidence);
      const claims = (outcome && 'claims' in outcome && outcome.claims) || [];
      return claims.slice(0, MOST_CLAIMS).map(({ quote, status, reason }) => ({ quote, status, reason }));
    };
    const mayRun = runTests === 'auto' ? whyNotSealedHere(settings) === undefined : runTests;
    return mayRun ? withSandbox(opened, { secondsLeft: () => Math.min(MOST_SECONDS, budgetSeconds) }, hold) : hold();
  });
}
