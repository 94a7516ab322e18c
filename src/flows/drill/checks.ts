import { realpathSync } from 'node:fs';
import { type CheckDrill, drillResult } from '../../core/drill.ts';
import { ReadbackError } from '../../core/errors.ts';
import { withGround } from '../ground.ts';
import { withJournal } from '../place.ts';
import type { Project } from '../project.ts';
import { readRules } from '../rules.ts';
import type { VerifyOptions } from '../verify-options.ts';
import { withSite } from '../watch/site.ts';
import { drillJobs } from './jobs.ts';
import { plantFaults } from './plant.ts';

export type DrillOptions = Pick<VerifyOptions, 'cwd' | 'contract' | 'fresh' | 'sandbox' | 'signal' | 'onProgress'>;

function drillProject(project: Project, options: DrillOptions): Promise<CheckDrill['checks']> {
  return withGround(project, async (ground) => {
    const source = { project, change: ground.taken.change, reader: ground.reader };
    const rules = await readRules(source, options.cwd ?? '.', options.contract);
    const waiting = rules.rulesEdits.filter(({ isApproved }) => !isApproved);
    return [
      ...(await plantFaults({ ...ground, rules }, options)),
      // The person who has just edited the file would take a pass to be about their edit.
      ...waiting.map(({ file }) => ({
        id: 'settings',
        fault: `the edit to ${file.path}`,
        result: 'unknown' as const,
        says: 'It is not in force, so it was not drilled. Run `readback verify` and approve it, or merge it.',
      })),
    ];
  });
}

/** Plants each check's fault in a copy, and records which checks were seen to fail. */
export function drillChecks(options: DrillOptions): Promise<CheckDrill> {
  return withJournal(options, async (journal, project) => {
    const root = project?.repository.root ?? realpathSync(options.cwd ?? '.');
    if (!project && options.contract !== undefined)
      throw new ReadbackError('A contract is drilled in its repository, and there is no working tree here.');
    const checks = project ? await drillProject(project, options) : [];
    checks.push(...(await withSite(options, (site) => drillJobs(site, options.signal))));
    options.signal?.throwIfAborted();
    const drill: CheckDrill = { version: 1, result: drillResult(checks), checks };
    // A drill of nothing must not pass for the last drill.
    if (checks.length > 0) journal().append('drill', root, drill);
    return drill;
  });
}
