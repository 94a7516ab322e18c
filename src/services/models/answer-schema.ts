import * as z from 'zod/mini';
import type { ClaimedCitation } from './prompt-document.ts';

/** A citation in any model's answer. */
export const citationSchema: z.ZodMiniType<ClaimedCitation> = z.object({
  exhibit: z.string(),
  line: z.nullish(z.number()),
  quote: z.string(),
});
