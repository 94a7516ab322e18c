import type { ClaimKind } from '../../../core/claim.ts';

export type Subject = 'tests-pass' | 'build-pass' | 'lint-pass' | 'types-pass' | 'check-pass';

/** How one language makes claims. Patterns see one clause, with code and quotations replaced by tokens. */
export interface Language {
  /** Says that what stands before it succeeded. Global. */
  passes: RegExp;
  /** Separates the subjects of a list. */
  joiner: RegExp;
  /** Stands for the subjects before it: "I ran the tests and they pass". */
  pronoun: RegExp;
  /** One word or mark that may stand between a subject and `passes`. Anchored at the end. */
  filler: RegExp;
  /** Anchored at the end. */
  subjects: readonly [Subject, RegExp][];
  all: RegExp;
  /** Words beside a subject that do not narrow it. Global. */
  neutral: RegExp;
  /** Shows that the words before a subject belong to another statement. */
  otherStatement: RegExp;
  /** Claims that are whole in themselves. */
  statements: readonly [ClaimKind, RegExp][];
  /** A line that leads into a list, the start of an item, and the sentence that they make, with … for that start. */
  lists?: readonly [heading: RegExp, item: RegExp, sentence: string][];
  /** Negations, plans, conditions and reported speech: before a claim in its clause, and right after it. */
  hedgeBefore: RegExp;
  hedgeAfter: RegExp;
  /** Anywhere in a sentence, shows that not everything succeeded. */
  exception: RegExp;
  /** Right after `passes`, limits the claim to a part. */
  narrowsAfter?: RegExp;
  /** A line that introduces a list of things that have not happened. */
  planHeading: RegExp;
  /** Says that something fails, or was not done. */
  failure: RegExp;
  /** Shows that a failure is over, absent or hypothetical. */
  noFailure: RegExp;
  /** Says that something was not checked. */
  unchecked: RegExp;
  /** Takes back what was said. */
  correction: RegExp;
}

/** Joins the alternatives of a long pattern. */
export function anyOf(flags: string, ...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), flags);
}
