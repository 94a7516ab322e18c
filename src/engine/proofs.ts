import { holds, ranNoTest } from '../checks/contract/index.ts';
import type { Proof } from '../checks/contract/proof.ts';
import { missingTool, obstacleIn } from '../checks/no-answer.ts';
import type { SandboxRunner } from '../services/sandbox/command-run.ts';

/** Runs a criterion on a tree from before the work, where it should fail. */
export async function proofOf(
  sandbox: SandboxRunner,
  tree: string,
  { id, run: command, hidden }: { id: string; run: string; hidden?: boolean },
): Promise<Proof> {
  const label = `Running the criterion ${id} before the work`;
  const run = await sandbox.run({ tree, command, folder: '', readTests: true, label });
  if (hidden) sandbox.forget([run]);
  const noAnswer = obstacleIn(run) ?? missingTool(run);
  if (noAnswer) return { id, result: 'unproved', says: `is not proved to fail: ${noAnswer.reason}` };
  return holds(run) && !ranNoTest(run)
    ? { id, result: 'holds', says: 'holds before the work, so it does not show that the work was done' }
    : { id, result: 'fails', says: 'fails before the work, as it should' };
}
