import { ReadbackError } from '../core/errors.ts';
import { ObjectStore } from '../platform/git/objects.ts';
import { WorkingTree } from '../platform/git/snapshot.ts';
import { ChangeReader } from '../services/change-reader.ts';
import type { Project } from '../services/project.ts';
import { SETTINGS_FILE } from '../services/settings/settings.ts';
import type { SandboxSetting } from './open-sandbox.ts';
import { type Rules, readRules } from './rules-in-force.ts';
import { takeChange } from './take-change.ts';

/** The working tree as it stands, with the rules that are in force for it. */
export interface OpenChange extends SandboxSetting {
  rules: Rules;
}

export async function withOpenChange<T>(
  project: Project,
  work: (opened: OpenChange) => Promise<T>,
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
export function pendingEditNotices({ rules }: OpenChange): string[] {
  return rules.rulesEdits.some(({ isApproved }) => !isApproved)
    ? [`An edit to ${SETTINGS_FILE} is not in force: \`readback verify\` gives the code to approve it by.`]
    : [];
}
