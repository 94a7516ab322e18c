import type { State, Subject } from '../../core/target.ts';
import { stateOfPath } from '../../platform/disk.ts';
import { stateOfBranch } from '../../platform/git/branches.ts';
import type { Project } from '../../services/project.ts';
import { Mailboxes } from './mailboxes.ts';

/** A mailbox's state is its holder, so an empty one has none. */
export async function stateOf(project: Project, { kind, name }: Subject): Promise<State> {
  if (kind === 'path') return stateOfPath(name);
  return kind === 'branch' ? stateOfBranch(project.repository.root, name) : new Mailboxes(project).conversationIn(name);
}

export function takenMailboxes(project: Project): string[] {
  return new Mailboxes(project).all().flatMap(({ name, occupant }) => (occupant ? name : []));
}
