import { copyFileSync, mkdtempSync, rmSync, statSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface ScratchIndex {
  path: string;
  remove(): void;
}

/** An index of Readback's own, empty or copied from another. */
export function scratchIndex(original?: string): ScratchIndex {
  const folder = mkdtempSync(join(tmpdir(), 'readback-index-'));
  const path = join(folder, 'index');
  const stats = original === undefined ? undefined : statSync(original, { throwIfNoEntry: false });
  if (original && stats) {
    copyFileSync(original, path);
    // Git re-reads files that are as new as the index. A later time would hide an edit made in that same second.
    utimesSync(path, stats.atime, stats.mtime);
  }
  return { path, remove: () => rmSync(folder, { recursive: true, force: true }) };
}
