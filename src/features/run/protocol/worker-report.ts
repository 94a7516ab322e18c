import * as z from 'zod/mini';
import type { HandIn } from '../../../agents/worker/work.ts';
import { patternFinder } from '../../../core/globs.ts';
import { wholeWords } from '../../../core/words.ts';

const LONGEST_TEXT = 4000;
const MOST_FILES = 2000;
const MOST_LEFTOVERS = 30;
const FENCED = /^\s*```\w*([\s\S]*)```\s*$/;

const text = z.pipe(
  z.string(),
  z.transform((given) => wholeWords(given.trim(), LONGEST_TEXT)),
);
const file = z.pipe(
  z.object({ path: text }),
  z.transform(({ path }) => path),
);
const list = z.nullish(
  z.pipe(
    z.union([text, z.array(z.union([text, file]))]),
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

/** The work is judged without a valid report, so the person must learn what the worker seems to have thought of it. */
function doubtIn(source: string): string {
  const status = /"status"\s*:\s*"(blocked|proposal|fail(ed|ure)|error|partial|incomplete)\b/i.exec(source)?.[1];
  return status ? `, and seems to say "${status}"` : '';
}

export function parseWorkerReport(source: string): Pick<HandIn, 'report' | 'fault'> {
  let json: unknown;
  try {
    json = JSON.parse(FENCED.exec(source)?.[1] ?? source);
  } catch {
    return { fault: source.trim() === '' ? 'is empty' : `is cut off, or is not JSON${doubtIn(source)}` };
  }
  const { data, error } = schema.safeParse(json);
  if (!data) {
    const fault = `has no valid "${String(error.issues[0]?.path[0] ?? 'status')}"`;
    // Work that its worker calls unfinished must not be judged as done for a slip in another field.
    const status = z.pick(schema, { status: true }).safeParse(json).data?.status;
    if (status === undefined || status === 'done') return { fault: `${fault}${doubtIn(source)}` };
    const reason = `Its report says "${status}", and ${fault}: ${wholeWords(JSON.stringify(json).replaceAll('\\"', '"'), LONGEST_TEXT)}`;
    return { report: { status: 'blocked', summary: '', reason, leftovers: [] } };
  }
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

/** Workers write `price.js`, `src/price.js:12` and `src/price.js (new)` for one path. What names no change stays as it is. */
export function pathsMeant(listed: readonly string[], changed: readonly string[]): string[] {
  const known = new Set(changed);
  const endingIn = (word: string): string[] => changed.filter((path) => `/${path}`.endsWith(`/${word}`));
  return listed.flatMap((entry) => {
    if (known.has(entry) || changed.some(patternFinder([entry]))) return entry;
    const words = entry.split(/[\s,:`()]+/).map((word) => word.replace(/^\.\//, ''));
    const found = words.flatMap(endingIn);
    const others = words.filter((word) => /\/.*\.\w+$/.test(word) && endingIn(word).length === 0);
    return found.length > 0 ? [...found, ...others] : entry;
  });
}
