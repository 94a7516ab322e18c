import type { Drilled } from '../core/drill.ts';
import { inCode } from '../core/words.ts';
import type { Drill } from './check.ts';
import { drillCommand } from './commands-drill.ts';
import { caughtOrUnknown } from './drill.ts';

export const drill: Drill = async (ground) => {
  const { contract } = ground.evidence;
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
    const plant = { workbench: ground.workbench, contract: { ...contract, criteria } };
    // Before the work is done, the project as it stands is the fault.
    drilled.push(
      caughtOrUnknown(fault, await ground.judge(plant)) ??
        (await drillCommand(ground, { fault, command, called: hidden ? 'Its command' : inCode(command), plant })),
    );
  }
  return drilled;
};
