import * as z from 'zod';
import { requireInTree } from '../../presentation/mcp/reach.ts';
import { defineTool } from '../../presentation/mcp/tool.ts';
import { citationSchema, unknownSchema } from '../../presentation/schemas/result.ts';
import { devil } from './devil.ts';

export const devilTool = defineTool({
  name: 'devil',
  title: 'Attack a claim',
  description:
    'Have another model find the assumption that carries a claim, attack its weakest point, and say what survives. Use it before you rely on a diagnosis or a conclusion. It sends the claim, the evidence and files of the repository to that model, and costs tokens.',
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: true },
  input: {
    claim: z.string().describe('What you believe, in a sentence.'),
    evidence: z.array(z.string()).optional().describe('Text files in the working tree about it, such as logs.'),
  },
  output: {
    outcome: z.enum(['holds', 'weakened', 'needs-revision', 'flipped', 'unknown']),
    assumption: z
      .object({ says: z.string(), status: z.enum(['supported', 'contradicted', 'mixed', 'unmeasured']) })
      .optional()
      .describe('The one that carries the claim.'),
    finding: z.string().optional(),
    evidence: z
      .array(z.object({ citation: citationSchema, shows: z.string(), fit: z.string() }))
      .optional()
      .describe("Readback confirmed each quote. What it shows is the model's reading."),
    survives: z.string().nullish().describe('What is left of the claim, if it had to change.'),
    cheapestCheck: z.string().optional().describe('What would settle it.'),
    unseenNames: z.array(z.string()).describe('Paths and ids in the argument that the model was never shown.'),
    unknown: unknownSchema.optional(),
    seat: z.string(),
  },
  async run({ claim, evidence = [] }, call) {
    await requireInTree(call.cwd, evidence);
    const { outcome, survey, ruling, unseenNames, unknown, seat } = await devil({ claim, evidence, ...call });
    return { outcome, assumption: survey?.assumption, ...ruling, unseenNames, unknown, seat: seat.seat };
  },
});
