import { holds, ranNoTest } from '../checks/contract/index.ts';
import type { Proof } from '../checks/contract/proof.ts';
import { missingTool, obstacleIn } from '../checks/no-answer.ts';
import type { CommandRun, SealedRunner } from '../services/sandbox/command-run.ts';

export function runBeforeWork(
  sandbox: SealedRunner,
  tree: string,
  { id, run: command }: { id: string; run: string },
): Promise<CommandRun> {
  return sandbox.run({
    tree,
    command,
    folder: '',
    readTests: true,
    label: `Running the criterion ${id} before the work`,
  });
}

/** For a criterion that should fail before the work. */
export function proofFrom(id: string, run: CommandRun): Proof {
  const noAnswer = obstacleIn(run) ?? missingTool(run);
  if (noAnswer) return { id, result: 'unproved', says: `is not proved to fail: ${noAnswer.reason}` };
  return holds(run) && !ranNoTest(run)
    ? { id, result: 'holds', says: 'holds before the work, so it does not show that the work was done' }
    : { id, result: 'fails', says: 'fails before the work, as it should' };
}
