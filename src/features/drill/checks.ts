import { realpathSync } from 'node:fs';
import { type CheckDrill, drillResult } from '../../checks/drilled.ts';
import { ReadbackError } from '../../core/errors.ts';
import { type OpenChange, withOpenChange } from '../../engine/open-change.ts';
import type { VerifyOptions } from '../../engine/options.ts';
import { withJournal } from '../../services/location.ts';
import type { Project } from '../../services/project.ts';
import { withJobContext } from '../watch/index.ts';
import { drillJobs } from './jobs.ts';
import { plantFaults } from './plant.ts';

export type DrillOptions = Pick<VerifyOptions, 'cwd' | 'contract' | 'fresh' | 'sandbox' | 'signal' | 'onProgress'>;

function drillProject(project: Project, options: DrillOptions): Promise<CheckDrill['checks']> {
  const drill = async (opened: OpenChange): Promise<CheckDrill['checks']> => {
    const waiting = opened.rules.rulesEdits.filter(({ isApproved }) => !isApproved);
    return [
      ...(await plantFaults(opened, options)),
      // The person who has just edited the file would take a pass to be about their edit.
      ...waiting.map(({ file }) => ({
        id: 'settings',
        fault: `the edit to ${file.path}`,
        result: 'unknown' as const,
        says: 'It is not in force, so it was not drilled. Run `readback verify` and approve it, or merge it.',
      })),
    ];
  };
  return withOpenChange(project, drill, { cwd: options.cwd, contract: options.contract, mayBeEmpty: true });
}

/** Plants each check's fault in a copy, and records which checks were seen to fail. */
export function drillChecks(options: DrillOptions): Promise<CheckDrill> {
  return withJournal(options, async (journal, project) => {
    const root = project?.repository.root ?? realpathSync(options.cwd ?? '.');
    if (!project && options.contract !== undefined)
      throw new ReadbackError('A contract is drilled in its repository, and there is no working tree here.');
    const checks = project ? await drillProject(project, options) : [];
    checks.push(...(await withJobContext(options, (context) => drillJobs(context, options.signal))));
    options.signal?.throwIfAborted();
    const drill: CheckDrill = { version: 1, result: drillResult(checks), checks };
    // A drill of nothing must not pass for the last drill.
    if (checks.length > 0) journal().append('drill', root, drill);
    return drill;
  });
}
