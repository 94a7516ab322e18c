import type { ChangedFile } from '../core/change.ts';
import type { Citation, FileSpan } from '../core/citation.ts';
import { isSensitiveFile } from '../platform/secrets/sensitive-files.ts';
import type { ChangeReader } from '../services/change-reader.ts';

const MOST_LINES = 4;

/** The start of what changed in a file, on both sides. */
export async function citeFirstDifference(
  reader: ChangeReader,
  file: ChangedFile,
  most: number = MOST_LINES,
): Promise<{ line?: number; evidence: Citation[] }> {
  if (isSensitiveFile(file.path)) return { evidence: [] };
  const linesOf = async (side: 'before' | 'after'): Promise<string[]> =>
    (await reader.text(file[side]))?.replace(/\n$/, '').split('\n') ?? [];
  const lines = { before: await linesOf('before'), after: await linesOf('after') };
  const shortest = Math.min(lines.before.length, lines.after.length);
  let same = 0;
  while (same < shortest && lines.before[same] === lines.after[same]) same++;
  let sameAtEnd = 0;
  while (same + sameAtEnd < shortest && lines.before.at(-1 - sameAtEnd) === lines.after.at(-1 - sameAtEnd)) sameAtEnd++;

  const spanOf = (side: 'before' | 'after'): FileSpan | undefined => {
    const endLine = Math.min(lines[side].length - sameAtEnd, same + most);
    return endLine > same ? { path: file[side]?.path ?? '', line: same + 1, endLine } : undefined;
  };
  const evidence = await reader.citeBoth({ before: spanOf('before'), after: spanOf('after') });
  return {
    line: evidence.length > 0 && file.after ? Math.min(same + 1, lines.after.length) || undefined : undefined,
    evidence,
  };
}
