/** What a criterion did when it was run before the work. */
export interface Proof {
  id: string;
  /** The last three are of a draft, where the criteria that should hold throughout are run too. */
  result: 'fails' | 'holds' | 'unproved' | 'cannot-run' | 'kept' | 'fails-early';
  /** Follows the id in a sentence. */
  says: string;
}
