import { copyFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../temporary.ts';

export interface ScratchIndex {
  path: string;
  remove(): void;
}

/** An index of Readback's own, empty or copied from another. */
export function scratchIndex(original?: string): ScratchIndex {
  const folder = temporaryFolder('index');
  const path = join(folder, 'index');
  const stats = original === undefined ? undefined : statSync(original, { throwIfNoEntry: false });
  if (original && stats) {
    copyFileSync(original, path);
    // Git re-reads files that are as new as the index. A later time would hide an edit made in that same second.
    utimesSync(path, stats.atime, stats.mtime);
  }
  return { path, remove: () => rmSync(folder, { recursive: true, force: true }) };
}
