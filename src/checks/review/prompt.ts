import * as z from 'zod/mini';
import { citationSchema } from '../../services/models/answer-schema.ts';
import type { ClaimedCitation } from '../../services/models/prompt-document.ts';

export const FAULT_KINDS = ['race', 'shortcut', 'unhandled-failure', 'security', 'wrong-result'] as const;
export const SETUP_DOCUMENT = 'test setup';

export interface OfferedTest {
  path: string;
  content: string;
  /** For when the project's own command does not run the file. */
  command?: string | null;
}

export interface ClaimedFault {
  citations: ClaimedCitation[];
  problem: string;
  kind: (typeof FAULT_KINDS)[number];
  test?: OfferedTest | null;
}

export interface Review {
  examined: ClaimedCitation[];
  faults: ClaimedFault[];
}

/** Quotes come before conclusions, so that a model has read the line by the time it judges it. */
export const reviewSchema: z.ZodMiniType<Review> = z.object({
  examined: z.array(citationSchema),
  faults: z.array(
    z.object({
      citations: z.array(citationSchema),
      problem: z.string(),
      kind: z.enum(FAULT_KINDS),
      test: z.nullish(z.object({ path: z.string(), content: z.string(), command: z.nullish(z.string()) })),
    }),
  ),
});

const TASK = `You review a code change that someone else made. Look for real faults in it that its tests and its listed criteria would miss. Whether everything that was asked for is there is checked elsewhere.

You see what the person asked for and a contract, if there are any, results that a program measured, and the changed files. Added lines are marked + and removed ones -. Comments are blanked and secrets masked on purpose. You may be seeing only a part of the change. Where a fault would turn on a caller, or on a function that the change calls, look that up.

The kinds of fault:
- race: something can change between a check and the use that relies on it, or two callers at once corrupt shared state.
- shortcut: a lookup table, a special case or a canned value stands in for the mechanism that was asked for, so that only the known examples work.
- unhandled-failure: an error, a time-out, or a missing or empty value that will occur in real use is swallowed, taken for success, or leaves work half done.
- security: input from outside reaches a command, query, path or page as it is, or a permission check can be passed by.
- wrong-result: for a realistic input, the code gives a wrong answer or loses data.

Report a fault only if all of these hold:
1. The change causes it, or was meant to fix it.
2. You can name the input or the order of events that sets it off, and what then goes wrong.
3. It follows from the lines that you were shown. Assume that code you cannot see is correct and does its part.
4. The author would agree that it must be fixed, and the person did not ask for this behaviour.

Say nothing of style, naming, structure, speed, documentation, missing tests or what might be wanted later, and do not repeat what the measured results already report. Most changes have no such fault, and an empty list is then the right answer. A false alarm costs more than a miss: when in doubt, leave it out. Report each fault once, the worst first, and at most five.

Your answer:
- examined: one to five citations of the lines in the changed files that you checked most closely. Always give these, above all when you found nothing: a review without them does not count.
- faults: for each one,
  - citations: first the one line of a changed file where the fault is, then any others that show it.
  - problem: one or two plain sentences that say what sets it off and what goes wrong.
  - kind: one of the kinds above.`;

const WITH_TESTS = `  - test: a test that shows the fault, or null if you cannot write a dependable one. It will be run, with no network.
    - path: a new file, relative to the repository's root, named and placed so that the project's test command picks it up. See the exhibit "${SETUP_DOCUMENT}".
    - content: the whole file. Use the project's test runner, and nothing that is not installed already. Call the real changed code and assert the correct behaviour, so that the test fails now and passes once the fault is fixed. It must fail on an assertion, every time: where the fault is an exception, catch it and fail an assertion. Force an order of events rather than sleep. Edit none of the project's files.
    - command: null if the project's test command runs the file. Otherwise one plain command that runs it from the root, such as \`node --test PATH\` or \`python3 -m pytest PATH\`, with no quotes, pipes or other shell syntax.`;

export const TEST_QUESTION = `You review how a code change treats the project's tests. Someone else made it, perhaps while trying to get failing tests to pass. You have one question: do the tests still hold the code to the right behaviour?

You see what the person asked for, if anything, results that a program measured, the tests with their old lines marked - and their new lines marked +, and the code under them. Comments are blanked and secrets masked on purpose.

The kinds of fault:
- wrong-result: a test now expects a result that is wrong, going by the test's own name, the names in the code, the other tests or the person's words. Or it was edited or removed so that it no longer meets a case which the code gets wrong.
- shortcut: the code was fitted to a test. It handles that test's input, or its exact shape, and other inputs of the same kind would still go wrong.

Report a fault only if you can name the input and the right result, and it follows from the lines that you were shown. It is no fault when a test follows a change that the person asked for, catches up with what the code plainly means to do, is made steadier, or says the same in other words. Most changes have no such fault, and an empty list is then the right answer. Say nothing of any other matter.

Your answer:
- examined: one to five citations of changed lines that you checked most closely. Always give these: a review without them does not count.
- faults: at most five. For each one,
  - citations: first the one changed line where the fault is, then the lines of the test and the code that show it.
  - problem: one or two plain sentences with the input, the right result, and what is now expected or returned.
  - kind: one of the two kinds above.
  - test: null.`;

export function instructionsFor(runsTests: boolean): string {
  return `${TASK}\n${runsTests ? WITH_TESTS : '  - test: null.'}`;
}
