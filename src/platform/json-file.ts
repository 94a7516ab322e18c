import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** For small state that can be lost without harm: a file that is absent, damaged or of another version reads as `empty`. */
export function readJsonFile<T extends { version: number }>(file: string, empty: T): T {
  try {
    const stored = JSON.parse(readFileSync(file, 'utf8'));
    return stored.version === empty.version ? { ...empty, ...stored } : empty;
  } catch {
    return empty;
  }
}

/** For a record that work can go on without, where the disk is full or may only be read. */
export function unlessUnwritable(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!/^(ENOSPC|EDQUOT|EROFS|EACCES|EPERM|ENOTDIR|EEXIST)$/.test((error as NodeJS.ErrnoException).code ?? ''))
      throw error;
  }
}

/** No reader ever sees half a file. */
export function writeJsonFile<T extends { version: number }>(file: string, value: T): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.${process.pid}`, JSON.stringify(value));
  renameSync(`${file}.${process.pid}`, file);
}
