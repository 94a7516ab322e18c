import { Seats } from '../adapters/agents/occupants.ts';
import { stateOfPath } from '../adapters/disk.ts';
import { stateOfBranch } from '../adapters/git/branches.ts';
import type { State, Subject } from '../core/target.ts';
import type { Project } from './project.ts';

/** A seat's state is its occupant, so an empty one has none. */
export async function stateOf(project: Project, { kind, name }: Subject): Promise<State> {
  if (kind === 'path') return stateOfPath(name);
  return kind === 'branch' ? stateOfBranch(project.repository.root, name) : new Seats(project).occupantOf(name);
}

export function takenSeats(project: Project): string[] {
  return new Seats(project).all().flatMap(({ name, occupant }) => (occupant ? name : []));
}
