import { inCode } from '../../core/words.ts';
import type { Drill } from '../check.ts';
import { drillCommand } from '../commands/drill.ts';
import { caughtOrUnknown } from '../drill.ts';
import type { Drilled } from '../drilled.ts';

export const drill: Drill = async (context) => {
  const { contract } = context.evidence;
  if (!contract) return [];
  const drilled: Drilled[] = [];
  for (const criterion of contract.criteria) {
    const { id, run: command, hidden } = criterion;
    const fault = `work that misses "${id}"`;
    if (!command) {
      drilled.push({ fault, result: 'skipped', says: 'It has no command to run.' });
      continue;
    }
    const criteria = [{ ...criterion, failsBefore: false }];
    const plant = { sandbox: context.sandbox, contract: { ...contract, criteria } };
    // Before the work is done, the project as it stands is the fault.
    drilled.push(
      caughtOrUnknown(fault, await context.judge(plant)) ??
        (await drillCommand(context, { fault, command, called: hidden ? 'Its command' : inCode(command), plant })),
    );
  }
  return drilled;
};
