import type { Change } from '../core/change.ts';
import { ReadbackError } from '../core/errors.ts';
import { type ObjectStore, withObjects } from '../platform/git/objects.ts';
import { WorkingTree } from '../platform/git/snapshot.ts';
import { ChangeReader } from '../services/change-reader.ts';
import type { Project } from '../services/project.ts';
import { SETTINGS_FILE, type Settings } from '../services/settings/settings.ts';
import { type Rules, readRules } from './rules-in-force.ts';
import { type Refs, type TakenChange, takeChange } from './take-change.ts';

/** A change that can be read and judged, with the rules that are in force for it. */
export interface OpenChange {
  project: Project;
  objects: ObjectStore;
  reader: ChangeReader;
  taken: TakenChange;
  rules: Rules;
  settings: Settings;
  /** Absent when a commit is judged. */
  working?: WorkingTree;
}

export interface ChangeRequest extends Refs {
  /** The path of a contract, relative to `cwd`. */
  contract?: string;
  cwd?: string;
  /** A test command to try, in place of the one that is set or detected. */
  tests?: string;
  /** These hold, whatever either end of the change says. */
  pinned?: Pick<Rules, 'settings' | 'contract'>;
}

/** The same repository and rules, for another change. */
export function withOtherChange(opened: OpenChange, change: Change): OpenChange {
  return { ...opened, reader: new ChangeReader(opened.objects, change), taken: { ...opened.taken, change } };
}

/** Opens the commit that `head` names, or else the working tree, for as long as `work` lasts. */
export function withOpenChange<T>(
  project: Project,
  work: (opened: OpenChange) => Promise<T>,
  request: ChangeRequest = { mayBeEmpty: true },
): Promise<T> {
  const open = async (objects: ObjectStore, working?: WorkingTree): Promise<T> =>
    work({ ...(await openChange(project, objects, await takeChange(objects, working, request), request)), working });
  return request.head === undefined ? withWorkingTree(project, open) : withObjects(project.repository, open);
}

export async function openChange(
  project: Project,
  objects: ObjectStore,
  taken: TakenChange,
  { pinned, cwd = '.', contract, tests }: ChangeRequest = {},
): Promise<OpenChange> {
  const reader = new ChangeReader(objects, taken.change);
  const inForce: Rules = pinned
    ? { ...pinned, signers: {}, rulesEdits: [] }
    : await readRules({ project, change: taken.change, reader }, cwd, contract);
  const rules =
    tests === undefined ? inForce : { ...inForce, settings: { ...inForce.settings, tests }, testCommand: tests };
  return { project, objects, reader, taken, rules, settings: rules.settings };
}

export async function withWorkingTree<T>(
  { repository, stateHome }: Project,
  work: (objects: ObjectStore, working: WorkingTree) => Promise<T>,
): Promise<T> {
  if (!repository.hasWorkingTree) throw new ReadbackError('There is no working tree here. Run it in a checkout.');
  const working = new WorkingTree(repository, stateHome);
  return withObjects(repository, (objects) => work(objects, working)).finally(() => working.close());
}

/** What to tell a person who may expect an edit of the settings to count already. Empty if none waits. */
export function pendingEditNotices({ rules }: OpenChange): string[] {
  return rules.rulesEdits.some(({ isApproved }) => !isApproved)
    ? [`An edit to ${SETTINGS_FILE} is not in force: \`readback verify\` gives the code to approve it by.`]
    : [];
}
