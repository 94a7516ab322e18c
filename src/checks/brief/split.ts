import { tokensOf } from '../../services/inquiry/documents.ts';
import type { PromptDocument } from '../../services/models/prompt-document.ts';

/** Each piece repeats the last lines of the one before, so that a short passage is whole in one of them. */
const OVERLAP_LINES = 5;

function pieces(document: PromptDocument, room: number): PromptDocument[] {
  const { lines } = document;
  if (tokensOf(document) <= room || lines.length < 2) return [document];
  const middle = Math.ceil(lines.length / 2);
  const overlap = lines.length > 8 * OVERLAP_LINES ? OVERLAP_LINES : 0;
  return [lines.slice(0, middle), lines.slice(middle - overlap)].flatMap((half) =>
    pieces({ ...document, lines: half }, room),
  );
}

/** Shares the exhibits out in order, with every line in some share. Only a single line can overfill one. */
export function shareOut(documents: readonly PromptDocument[], room: number): PromptDocument[][] {
  const shares: PromptDocument[][] = [[]];
  let used = 0;
  for (const piece of documents.flatMap((document) => pieces(document, room))) {
    const size = tokensOf(piece);
    if (used > 0 && used + size > room) {
      shares.push([]);
      used = 0;
    }
    shares.at(-1)?.push(piece);
    used += size;
  }
  return shares;
}
