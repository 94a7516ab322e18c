/** What a criterion that should fail before the work did when it was run. */
export interface Proof {
  id: string;
  result: 'fails' | 'holds' | 'unproved';
  /** Follows the id in a sentence. */
  says: string;
}
