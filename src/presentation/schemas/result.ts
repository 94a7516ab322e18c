import * as z from 'zod';
import type { Report } from '../../core/verdict.ts';

const about = <Schema extends z.ZodType>(schema: Schema, description: string): Schema => schema.describe(description);
const words = (description: string) => about(z.string(), description);
const amount = (description: string) => about(z.int().check(z.nonnegative()), description);
const VERDICTS = ['pass', 'warn', 'block', 'unknown'] as const;

export const citationSchema = z.object({
  source: about(z.enum(['before', 'after', 'output', 'turn', 'contract', 'proposal']), 'Where Readback read it.'),
  quote: words('The text, with secrets masked.'),
  file: z.optional(words("A path from the repository's root.")),
  line: z.optional(amount('The line at which the quote starts.')),
  command: z.optional(words('The command that printed it.')),
  turn: z.optional(amount("The number of the person's turn, from 1.")),
});

export const unknownSchema = z.object({
  reason: words('Why there is no answer.'),
  next: words('What would give one.'),
  output: z.optional(words('The end of the output that shows the cause.')),
});

export const findingSchema = z.object({
  id: words("Stays the same while the finding's subject does, wherever its lines move."),
  rule: words('Starts with the id of the check that found it.'),
  severity: about(z.enum(['block', 'warn', 'note']), 'A note leaves the verdict alone.'),
  message: words('What was found.'),
  file: z.optional(words("A path from the repository's root.")),
  line: z.optional(amount('A line of that file.')),
  evidence: about(z.array(citationSchema), 'What Readback read for itself.'),
  next: z.optional(words('What to do about it.')),
  sameAs: z.optional(words("The id of another check's finding about the same thing.")),
  approval: z.optional(
    about(
      z.object({
        code: words('For a person to give to `readback approve`.'),
        approvedAt: z.optional(words('When a person approved it.')),
        signedBy: z.optional(words('Who signed the approval.')),
      }),
      'How a person can approve it, or did.',
    ),
  ),
});

const seatSchema = z.object({
  seat: words("The seat's name."),
  family: words("The model's family."),
  calls: amount('How often it was asked.'),
  inputTokens: amount('Tokens sent.'),
  outputTokens: amount('Tokens received.'),
  isEstimate: about(z.boolean(), 'The seat gave no counts, so they were worked out from the length of the text.'),
  seconds: about(z.number(), 'The time spent waiting for it.'),
  exchanges: about(z.array(z.string()), 'The files that hold what was sent and what came back.'),
  confirmed: amount('Items of its answers whose citations were confirmed.'),
  invented: amount('Items dropped for an invented citation.'),
});

export const itemSchema = z.object({
  what: words('One thing that the person asked for.'),
  status: about(
    z.enum(['shown', 'missing', 'partial', 'different', 'needs-person', 'overridden']),
    'What the witness found of it.',
  ),
  evidence: about(z.array(citationSchema), "The person's words first, then the work."),
});

export const criterionSchema = z.object({
  id: words('Its id in the contract.'),
  says: z.optional(words('What must hold.')),
  hidden: z.optional(about(z.boolean(), 'Workers and models are told only its id.')),
  status: about(z.enum(['holds', 'fails', 'needs-person', 'unknown']), 'What came of it.'),
  shows: z.optional(words('What was run, and with what result.')),
  finding: z.optional(words('The id of the finding about it.')),
});

export const checkSchema = z.object({
  id: words('Such as tests, tamper or secrets.'),
  status: about(z.enum([...VERDICTS, 'skipped']), 'A skipped check leaves the verdict alone.'),
  examined: amount('How many of its own units (files, tests, commands) it looked at.'),
  leftOut: about(
    z.array(z.object({ item: words('A file, test or command.'), reason: words('Why it was left out.') })),
    'What it did not examine.',
  ),
  summary: words('What it did, or why it was skipped.'),
  details: about(z.array(z.string()), 'More about what it did.'),
  unknown: about(z.array(unknownSchema), 'Each question that it could not answer.'),
  seats: z.optional(about(z.array(seatSchema), 'Only for a check that asks a model.')),
  items: z.optional(about(z.array(itemSchema), 'Only for the witness.')),
  criteria: z.optional(about(z.array(criterionSchema), 'Only for the contract.')),
});

const report = z.object({
  version: about(z.literal(1), 'The format of this result. Fields may be added within a version.'),
  verdict: about(z.enum(VERDICTS), 'The worst status of any check: block, then unknown, warn and pass.'),
  base: about(z.nullable(z.string()), 'The commit that the change starts from, or null if it starts from nothing.'),
  baseReason: words('How the base was chosen.'),
  testCommand: words("The command given with --tests, in place of the project's own.").optional(),
  tree: words('The id of the git tree that was judged.'),
  checks: about(z.array(checkSchema), 'Each check that applies.'),
  findings: about(z.array(findingSchema), 'What the checks found.'),
});

type Filled<T> = { [Key in keyof T]-?: Filled<T[Key]> };
type Twin<A, B> = [A, B, Filled<A>, Filled<B>] extends [B, A, Filled<B>, Filled<A>] ? unknown : never;

/** This does not compile while the schema and `Report` differ in any field, optional or not. */
export const resultSchema: typeof report & Twin<z.output<typeof report>, Report> = report;
