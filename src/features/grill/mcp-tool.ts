import * as z from 'zod';
import { ReadbackError } from '../../core/errors.ts';
import { requireInTree } from '../../presentation/mcp/reach.ts';
import { defineTool } from '../../presentation/mcp/tool.ts';
import { unknownSchema } from '../../presentation/schemas/result.ts';
import type { Paint } from '../../presentation/text/terminal.ts';
import { readIdea } from './dossier/idea.ts';
import { type Grilled, grill } from './grill.ts';
import type { Grilling } from './store.ts';
import { grillMarkdown } from './text/markdown.ts';
import { formatResult } from './text/result.ts';
import { formatStep, recap } from './text/steps.ts';

const unpainted: Paint = (_, text) => text;

/** A call that is sent twice must not answer the next question too. */
function requirePending({ next: step }: Grilling, question: string | undefined): void {
  if ('question' in step && step.question !== question?.trim())
    throw new ReadbackError(
      `Nothing was recorded. The pending question is "${step.question}" Give it as \`question\`, with the person's answer to it.`,
    );
}

function nextAfter(grilled: Grilled): string {
  if (grilled.status === 'waiting')
    return 'Show the person `forThePerson`, ask them `question` with its `choices`, and wait. Then call grill with id, question and their exact words as answer. They may ask a question instead, or say "kill".';
  if (grilled.status === 'unknown') return 'Every finished step is saved. Call grill with this id to go on.';
  const { contract } = grilled;
  return contract && !contract.isSigned
    ? `Show the person \`forThePerson\`. The contract is not signed, and no answer signs it: they sign with \`readback approve ${contract.code}\` in a terminal.`
    : 'Show the person `forThePerson`.';
}

export const grillTool = defineTool({
  name: 'grill',
  title: 'Challenge a plan',
  description:
    "Have models propose and attack a plan before it is built, and draft its contract. Begin with idea. Each call stops at one question for the person: put it to them, and never answer it yourself. It sends parts of the project to those models, costs tokens, and runs the project's tests and the drafted criteria in a copy.",
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
  input: {
    idea: z.string().optional().describe("The person's idea, or the path of a plan in the working tree."),
    id: z.string().optional().describe('The grilling to go on with. Default: the one that is unfinished.'),
    question: z.string().optional().describe('With answer: the question that it answers, as you were given it.'),
    answer: z.string().optional().describe("The person's exact words."),
    quick: z.boolean().optional().describe('With idea: a single pass with no questions, for small things.'),
    static: z.boolean().optional().describe("Run none of the project's code in this call."),
  },
  output: {
    id: z.string(),
    status: z.enum(['waiting', 'ended', 'unknown']),
    forThePerson: z.string().describe("What happened since the last answer. It holds models' words."),
    question: z.string().optional(),
    choices: z.array(z.string()).optional().describe('The person may answer with the number of one.'),
    decision: z.enum(['stands', 'best-available', 'not-grilled', 'killed']).optional(),
    files: z.object({ markdown: z.string(), json: z.string() }).optional(),
    contract: z.object({ file: z.string(), isSigned: z.boolean() }).optional(),
    unknown: unknownSchema.optional(),
    next: z.string(),
  },
  async run({ id, question, ...options }, call) {
    const { idea, answer } = options;
    if (idea !== undefined && id !== undefined) throw new ReadbackError('Give an idea or an id, not both.');
    if (idea !== undefined) await requireInTree(call.cwd, [readIdea(idea, call.cwd).source ?? []].flat());
    let shown = '';
    const grilled = await grill({
      ...options,
      ...call,
      resume: id,
      markdownOf: grillMarkdown,
      onOpen(grilling, notices) {
        if (answer === undefined) shown = `${notices.join('\n')}\n${recap(grilling, unpainted)}`;
        else requirePending(grilling, question);
      },
      onNotice(notice) {
        shown += `${notice}\n`;
      },
      onStep(event, debate) {
        shown += formatStep(event, debate, unpainted);
      },
      onResult(result) {
        shown = formatResult(result, unpainted);
      },
    });
    return { ...grilled, forThePerson: shown.trim(), next: nextAfter(grilled) };
  },
});
