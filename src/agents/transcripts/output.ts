import { readPart, sizeOf } from './files.ts';

const HEAD = 4 * 1024;
/** Runners print their verdict last. */
const TAIL = 28 * 1024;
const GAP = '\n[…]\n';

export function clip(output: string): string {
  if (output.length <= HEAD + GAP.length + TAIL) return output;
  // A slice keeps the whole string alive; a copy does not.
  return Buffer.from(output.slice(0, HEAD) + GAP + output.slice(-TAIL)).toString();
}

/** The start and end of output that an agent moved to a file of its own. */
export function readSideFile(file: string): string | undefined {
  const size = sizeOf(file);
  if (size === undefined) return undefined;
  if (size <= HEAD + TAIL) return readPart(file, 0, size);
  return readPart(file, 0, HEAD) + GAP + readPart(file, size - TAIL, TAIL);
}
