import { ChangeReader } from '../adapters/change-reader.ts';
import { ObjectStore } from '../adapters/git/objects.ts';
import { WorkingTree } from '../adapters/git/snapshot.ts';
import { ReadbackError } from '../core/errors.ts';
import { SETTINGS_FILE } from '../core/settings.ts';
import type { WorkbenchSetting } from './open-workbench.ts';
import type { Project } from './project.ts';
import { type Rules, readRules } from './rules.ts';
import { takeChange } from './take-change.ts';

/** The working tree as it stands, with the rules that are in force for it. */
export interface Ground extends WorkbenchSetting {
  rules: Rules;
}

export async function withGround<T>(
  project: Project,
  work: (ground: Ground) => Promise<T>,
  refs: { base?: string; mayBeEmpty?: boolean } = { mayBeEmpty: true },
): Promise<T> {
  if (!project.repository.hasWorkingTree)
    throw new ReadbackError('There is no working tree here. Run it in a checkout.');
  const objects = new ObjectStore(project.repository);
  const working = new WorkingTree(project.repository, project.stateHome);
  try {
    const taken = await takeChange(objects, working, refs);
    const reader = new ChangeReader(objects, taken.change);
    const rules = await readRules({ project, change: taken.change, reader }, '.', undefined);
    return await work({ project, objects, reader, taken, rules, settings: rules.settings });
  } finally {
    working.close();
    objects.close();
  }
}

/** What to tell a person who may expect an edit of the settings to count already. Empty if none waits. */
export function pendingEditNotices({ rules }: Ground): string[] {
  return rules.rulesEdits.some(({ isApproved }) => !isApproved)
    ? [`An edit to ${SETTINGS_FILE} is not in force: \`readback verify\` gives the code to approve it by.`]
    : [];
}
