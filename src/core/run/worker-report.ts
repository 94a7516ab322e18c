import * as z from 'zod/mini';
import { wholeWords } from '../words.ts';
import type { HandIn } from './run.ts';

const LONGEST_TEXT = 4000;
const MOST_FILES = 2000;
const MOST_LEFTOVERS = 30;

const text = z.pipe(
  z.string(),
  z.transform((given) => wholeWords(given.trim(), LONGEST_TEXT)),
);
const list = z.nullish(
  z.pipe(
    z.union([text, z.array(text)]),
    z.transform((given) => [given].flat().filter(Boolean)),
  ),
);

const schema = z.object({
  status: z.pipe(z.string().check(z.trim(), z.toLowerCase()), z.enum(['done', 'blocked', 'proposal'])),
  summary: z.nullish(text),
  reason: z.nullish(text),
  proposal: z.nullish(text),
  files: list,
  leftovers: list,
});

export function parseWorkerReport(source: string): Pick<HandIn, 'report' | 'fault'> {
  let json: unknown;
  try {
    json = JSON.parse(source);
  } catch {
    return { fault: source.trim() === '' ? 'is empty' : 'is cut off, or is not JSON' };
  }
  const { data, error } = schema.safeParse(json);
  if (!data) return { fault: `has no valid "${String(error.issues[0]?.path[0] ?? 'status')}"` };
  const { status, summary, reason, proposal } = data;
  const [files, leftovers] = [data.files?.slice(0, MOST_FILES), (data.leftovers ?? []).slice(0, MOST_LEFTOVERS)];
  const what = [...new Set([proposal, summary, reason])].filter(Boolean).join(' ');
  if (status === 'proposal' && what === '') return { fault: 'is a proposal that does not say what it proposes' };
  return {
    report: {
      status,
      summary: summary ?? '',
      leftovers,
      ...(status === 'done' && { files }),
      ...(status === 'blocked' && { reason: reason || summary || 'It gave no reason.' }),
      ...(status === 'proposal' && { proposal: { what, paths: files ?? [] } }),
    },
  };
}
