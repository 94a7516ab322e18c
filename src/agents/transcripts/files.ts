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

/** Empty if the folder cannot be read. */
export function namesIn(folder: string, options: { recursive?: boolean } = {}): string[] {
  try {
    return readdirSync(folder, { ...options, encoding: 'utf8' });
  } catch {
    return [];
  }
}

/** Links are not followed. */
export function foldersIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []));
  } catch {
    return [];
  }
}
