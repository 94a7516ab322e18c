import { type Exhibit, presentExhibit } from '../../core/exhibit.ts';
import { estimateTokens } from '../../core/seat.ts';

/** Each piece repeats the last lines of the one before, so that a short passage is whole in one of them. */
const OVERLAP_LINES = 5;

export const tokensIn = (exhibit: Exhibit): number => estimateTokens(presentExhibit(exhibit)) + 1;

function pieces(exhibit: Exhibit, room: number): Exhibit[] {
  const { lines } = exhibit;
  if (tokensIn(exhibit) <= room || lines.length < 2) return [exhibit];
  const middle = Math.ceil(lines.length / 2);
  const overlap = lines.length > 8 * OVERLAP_LINES ? OVERLAP_LINES : 0;
  return [lines.slice(0, middle), lines.slice(middle - overlap)].flatMap((half) =>
    pieces({ ...exhibit, lines: half }, room),
  );
}

/** Shares the exhibits out in order, with every line in some share. Only a single line can overfill one. */
export function shareOut(exhibits: readonly Exhibit[], room: number): Exhibit[][] {
  const shares: Exhibit[][] = [[]];
  let used = 0;
  for (const piece of exhibits.flatMap((exhibit) => pieces(exhibit, room))) {
    const size = tokensIn(piece);
    if (used > 0 && used + size > room) {
      shares.push([]);
      used = 0;
    }
    shares.at(-1)?.push(piece);
    used += size;
  }
  return shares;
}
