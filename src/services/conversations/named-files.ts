import { realpathSync, type Stats, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { HookEvent } from '../../agents/payload.ts';

// This runs on every tool call, so it parses no shell and only asks the disk about words that look like files.

const MOST_WORDS = 40;
const SEARCHED_CHARACTERS = 4000;

export function fileAt(path: string): Stats | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? stats : undefined;
  } catch {
    // The word is no path, or one that is closed to this user.
    return undefined;
  }
}

/** The files that a word may stand for, in the folders that a call is known to work in. */
export function placesOf(word: string, { workFolder, folders }: HookEvent): string[] {
  return [...new Set([workFolder, ...folders.slice(0, 3)].map((folder) => resolve(folder, word)))];
}

/** By their real paths, with the time of their last change. */
export function namedFiles(event: HookEvent): Record<string, number> | undefined {
  const words = event.command?.slice(0, SEARCHED_CHARACTERS).match(/"[^"\n]+"|'[^'\n]+'|[^\s;&|<>()'"=]+/g) ?? [];
  const likely = words
    .map((word) => word.replace(/^["']|["']$/g, ''))
    .filter((word) => /^[^-]*[./A-Z]|^\w.*[./]/.test(word));
  const paths = event.paths ?? likely.slice(0, MOST_WORDS).flatMap((word) => placesOf(word, event));
  const found = paths.flatMap((path) => {
    const stats = fileAt(path);
    return stats ? [[realpathSync.native(path), stats.ctimeMs] as const] : [];
  });
  return found.length > 0 ? Object.fromEntries(found) : undefined;
}
