import type { Code } from './code.ts';
import type { Span } from './source-model.ts';

/** What an assertion says of its subject. Values are spelt as `spell` does. */
export type Claim =
  | { is: 'equal'; value: string; tolerance?: number }
  | { is: 'differs' | 'matches' | 'lacks' | 'type' | 'other'; value: string }
  | { is: 'range'; low?: number; high?: number }
  /** `options` are the keys of the alternatives. */
  | { is: 'either'; options: string[] }
  | { is: 'throws'; value: string }
  | { is: 'true' | 'false' | 'succeeds' | 'always' }
  /** A call that does the checking itself. */
  | { is: 'helper' };

export interface Statement {
  /** As written. */
  subject: string;
  /** With the test's own variables replaced by what they hold. */
  meaning: string;
  claim: Claim;
}

export interface Assertion extends Span, Statement {
  text: string;
  /** The conditions under which it runs at all. */
  guards: Code[];
  /** It lies in a `try` whose handler lets the test go on. */
  isSwallowed: boolean;
}

/** A skip or a return that ends a test. */
export interface Exit extends Span {
  kind: 'skip' | 'return';
  text: string;
  /** Empty when it always happens. */
  guards: Code[];
}

/** What a test does, in the same terms for every language and assertion library. */
export interface TestBody {
  assertions: Assertion[];
  /** What it only writes to a log when it does not hold. */
  logged: (Span & Statement)[];
  exits: Exit[];
  /** Every call that is not an assertion, and those inside assertions. */
  calls: Code[];
}

/** The same for two assertions that say the same thing, in whatever library's words. */
export function keyOf({ subject, claim }: Pick<Statement, 'subject' | 'claim'>): string {
  return `${subject} ${JSON.stringify(claim)}`;
}
