/** Something that a message, a review or an action can be about. A path is absolute. */
export interface Subject {
  kind: 'path' | 'branch' | 'seat';
  name: string;
}

/** A fingerprint of how something stands now, which Readback took itself. Null when it could not be read. */
export type State = string | null;

/** The only way to compare two states: a missing, empty or unreadable one equals nothing, not even itself. */
export function isSameState(then: State | undefined, now: State | undefined): boolean {
  return typeof then === 'string' && then.trim() !== '' && then === now;
}

/** What an action would do that cannot be undone. */
export interface Loss {
  rule: string;
  /** Completes "It ...", as in "discards edits in 3 files". */
  says: string;
  /** The first few files, commits or tables. */
  details: string[];
  /** Changes whenever what would be lost does. */
  state: State;
  /** The part of the target that is out of Readback's sight, or why `state` is null. A whole sentence. */
  unmeasured?: string;
  about: Subject[];
}
