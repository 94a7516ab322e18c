import { createHash } from 'node:crypto';
import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileMatcher, isGlob } from '../../core/globs.ts';

export interface OutputFile {
  /** As the output names it, with its stars filled in. */
  path: string;
  absolute: string;
  isFile: boolean;
  size: number;
  modified: number;
  /** Changes with a write, but not with the owner or the permissions. */
  stamp: string;
  digest?: string;
}

/** File times can be coarse, so the content of a small file is compared too. */
const MOST_DIGESTED = 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;

export const placeOf = (folder: string, path: string): string =>
  resolve(folder, path.startsWith('~/') ? join(homedir(), path.slice(2)) : path);

function unlessAbsent<T>(look: () => T[]): T[] {
  try {
    return look();
  } catch (error) {
    if (/^(ENOENT|ENOTDIR)$/.test((error as NodeJS.ErrnoException).code ?? '')) return [];
    throw error;
  }
}

/** `start` and the folders below it, but for hidden ones and links. */
function foldersFrom(folder: string, start: string): string[] {
  const entries = unlessAbsent(() => readdirSync(placeOf(folder, start), { withFileTypes: true }));
  const inner = entries.filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'));
  return [start, ...inner.flatMap(({ name }) => foldersFrom(folder, `${start}${name}/`))];
}

/** What the path names now, newest first. Without a star, it is no pattern. */
export function findFiles(folder: string, pattern: string): OutputFile[] {
  const isPattern = pattern.includes('*');
  let starts = [''];
  for (const part of pattern.replace(/(^|\/)\*\*$/, '$&/*').split('/'))
    starts = starts.flatMap((start) => {
      if (part === '**') return foldersFrom(folder, start);
      if (!isPattern || !isGlob(part)) return `${start}${part}/`;
      const names = unlessAbsent(() => readdirSync(placeOf(folder, start)));
      return names.filter(fileMatcher(part)).map((name) => `${start}${name}/`);
    });
  const files = [...new Set(starts)].flatMap((start) =>
    unlessAbsent((): OutputFile[] => {
      const path = start.slice(0, -1);
      const absolute = placeOf(folder, path);
      const stats = statSync(absolute, { bigint: true });
      const stamp = `${stats.ino} ${stats.size} ${stats.mtimeNs}`;
      return [
        { path, absolute, stamp, isFile: stats.isFile(), size: Number(stats.size), modified: Number(stats.mtimeMs) },
      ];
    }),
  );
  return files.filter(({ isFile }) => isFile || !isPattern).sort((a, b) => b.modified - a.modified);
}

/** Not a stream, whose modules take longer to load than a small file takes to read. */
export function* bytesOf({ absolute }: OutputFile): Generator<Buffer> {
  const descriptor = openSync(absolute, 'r');
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(descriptor, chunk);
      if (length === 0) return;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

export async function digestOfFile(file: OutputFile): Promise<string> {
  const hash = createHash('sha256');
  for (const chunk of bytesOf(file)) hash.update(chunk);
  return hash.digest('hex');
}

/** The state of an output before a run. */
export async function noteFiles(folder: string, pattern: string): Promise<OutputFile[]> {
  const files = findFiles(folder, pattern);
  const [newest] = files;
  if (newest?.isFile && newest.size <= MOST_DIGESTED) newest.digest = await digestOfFile(newest).catch(() => undefined);
  return files;
}

export async function isRewritten(file: OutputFile, before: OutputFile | undefined): Promise<boolean> {
  if (before?.stamp !== file.stamp) return true;
  return before.digest !== undefined && before.digest !== (await digestOfFile(file));
}
