import { count, inCode } from '../../core/words.ts';
import type { FileRole } from '../../tools/file-roles.ts';
import type { Drill, DrillContext, Plant } from '../check.ts';
import { caughtOrUnknown, expectSilence, noAnswer } from '../drill.ts';
import { readCommand, wreck } from '../drill-files.ts';
import type { Drilled } from '../drilled.ts';
import { missingTool, obstacleIn, unanswered } from '../no-answer.ts';

/** First the code alone, which says more when it is caught. */
const WRECKS: readonly FileRole[][] = [['source'], ['source', 'test', 'support', 'other', 'prose']];

/** Nothing says what a command is meant to look for. So it is accused only if its text also shows that it cannot fail. */
export async function drillCommand(
  context: DrillContext,
  { fault, command, called, plant }: { fault: string; command: string; called: string; plant: Plant },
): Promise<Drilled> {
  const { isIdle, scripts } = await readCommand(context, command);
  let broken = 0;
  for (const roles of WRECKS) {
    const edits = await wreck(context, roles, scripts);
    if (edits.length === broken) continue;
    broken = edits.length;
    const answer = caughtOrUnknown(fault, await context.judge({ ...plant, edits }));
    if (answer) return answer;
  }
  const passes = `${called} passes${broken > 0 ? ` with ${count(broken, 'file')} broken` : ''}`;
  return isIdle
    ? { fault, result: 'not-a-check', says: `${passes}, and no failure can reach its exit code.` }
    : { fault, result: 'skipped', says: `${passes}. Readback knows no other fault to plant for it.` };
}

export const drill: Drill = async (context) => {
  const { settings, change } = context.evidence;
  const drilled: Drilled[] = [];
  for (const [name, command] of Object.entries(settings.commands)) {
    const fault = `broken files for "${name}"`;
    const run = await context.sandbox.run({ tree: change.tree, command, folder: '', label: `Running ${name}` });
    if (run.obstacle || run.exitCode !== 0) {
      const fails = unanswered(run, `${inCode(command)} fails before anything is planted.`);
      drilled.push(noAnswer(fault, obstacleIn(run) ?? missingTool(run) ?? fails));
      continue;
    }
    const plant = { sandbox: context.sandbox, settings: { ...settings, commands: { [name]: command } } };
    drilled.push(...expectSilence(await context.judge(plant)));
    drilled.push(await drillCommand(context, { fault, command, called: inCode(command), plant }));
  }
  return drilled;
};
