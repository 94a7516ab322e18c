import { diffArrays } from 'diff';

/** The search grows with the square of this, and a file with more edits is as good as new. */
const MOST_EDITS = 2000;

/** The numbers of the lines that are new or different, other than in their indentation. */
export function changedLines(before: string, after: string): Set<number> {
  const linesOf = (text: string): string[] => text.split('\n').map((line) => line.trim());
  const lines = linesOf(after);
  const hunks = diffArrays(linesOf(before), lines, { maxEditLength: MOST_EDITS });
  if (!hunks) return new Set(lines.map((_, index) => index + 1));
  const changed = new Set<number>();
  let line = 1;
  for (const { added, removed, count } of hunks) {
    if (removed) continue;
    for (let offset = 0; added && offset < count; offset++) changed.add(line + offset);
    line += count;
  }
  return changed;
}
