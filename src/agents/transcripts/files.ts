import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';

/** Undefined for anything but a regular file: opening a named pipe would wait for ever. */
export function sizeOf(file: string): number | undefined {
  try {
    const stats = statSync(file);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

/** Empty if the file cannot be read. */
export function readPart(file: string, start: number, length: number): string {
  if (sizeOf(file) === undefined) return '';
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    const bytes = Buffer.allocUnsafe(length);
    return bytes.toString('utf8', 0, readSync(descriptor, bytes, 0, length, start));
  } catch {
    return '';
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function isReadable(file: string): boolean {
  return readPart(file, 0, 1) !== '';
}

/** It holds something, and may not be read. */
export function isLocked(file: string): boolean {
  return Boolean(sizeOf(file)) && !isReadable(file);
}

/** Empty if the folder cannot be read. */
export function namesIn(folder: string, options: { recursive?: boolean } = {}): string[] {
  try {
    return readdirSync(folder, { ...options, encoding: 'utf8' });
  } catch {
    return [];
  }
}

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
