import { existsSync } from 'node:fs';
import { claimsCheck } from '../../checks/claims/index.ts';
import { withOpenChange } from '../../engine/open-change.ts';
import { withSandbox } from '../../engine/open-sandbox.ts';
import { checkoutOf } from '../../platform/git/worktrees.ts';
import { type Project, withProject } from '../../services/project.ts';
import type { SandboxRunner } from '../../services/sandbox/command-run.ts';
import { whyNotSealedHere } from '../../services/sandbox/places/open.ts';
import type { Letter, MeasuredClaim } from './message.ts';

/** The sender waits for this, and an agent's shell gives up on a command after about two minutes. */
const MOST_SECONDS = 60;
const MOST_CLAIMS = 10;
/** The disk and HEAD say nothing of a branch that is not checked out. */
const OF_A_COMMIT = ['tests-pass', 'test-count', 'commit-hash'];

function holdClaims(project: Project, text: string, transcript?: string, head?: string): Promise<MeasuredClaim[]> {
  const request = { head, mayBeEmpty: true };
  return withOpenChange(
    project,
    async (opened) => {
      const { taken, reader, rules, settings } = opened;
      const { runTests, budgetSeconds } = settings.gate;
      const hold = async (sandbox?: SandboxRunner): Promise<MeasuredClaim[]> => {
        const record = transcript && existsSync(transcript) ? transcript : undefined;
        const evidence = { change: taken.change, reader, ...rules, liveMessage: text, transcript: record, sandbox };
        const outcome = await claimsCheck.run(evidence);
        return ((outcome && 'claims' in outcome && outcome.claims) || [])
          .filter(({ kind }) => head === undefined || OF_A_COMMIT.includes(kind))
          .slice(0, MOST_CLAIMS)
          .map(({ kind, quote, status, reason }) => ({ kind, quote, status, reason }));
      };
      const mayRun = runTests === 'auto' ? whyNotSealedHere(settings) === undefined : runTests;
      return mayRun ? withSandbox(opened, { secondsLeft: () => Math.min(MOST_SECONDS, budgetSeconds) }, hold) : hold();
    },
    request,
  );
}

/**
 * Holds what a message says of tests, commits and files against git and a run of the tests: on the one branch that it
 * is about, or else where the sender is, and then against the sender's record too.
 */
export async function measureClaims(
  project: Project,
  { text, about }: Pick<Letter, 'text' | 'about'>,
  transcript: string | undefined,
): Promise<Pick<Letter, 'claims' | 'measuredIn'>> {
  const { root } = project.repository;
  const [branch, another] = about.filter(({ kind }) => kind === 'branch');
  const checkout = branch && !another ? await checkoutOf(root, branch.name) : root;
  if (checkout === root) return { claims: await holdClaims(project, text, transcript), measuredIn: root };
  if (!checkout)
    return {
      claims: await holdClaims(project, text, undefined, String(branch?.state)),
      measuredIn: `the last commit of ${branch?.name}`,
    };
  const claims = await withProject({ cwd: checkout, home: project.stateHome }, (other) => holdClaims(other, text));
  return { claims, measuredIn: checkout };
}
