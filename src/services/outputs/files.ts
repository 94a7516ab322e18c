import { createHash } from 'node:crypto';
import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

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

/** For one part of a path. As in a shell, a star does not match the dot of a hidden file. */
export function namePattern(part: string): RegExp {
  const pieces = part.split(/\*+/).map((piece) => piece.replace(/[\\^$.+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${part.startsWith('*') ? '(?!\\.)' : ''}${pieces.join('.*')}$`, 's');
}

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

/** What the path names now, newest first. */
export function findFiles(folder: string, pattern: string): OutputFile[] {
  let starts = [''];
  for (const part of pattern.split('/'))
    starts = starts.flatMap((start) => {
      if (!part.includes('*')) return `${start}${part}/`;
      const wanted = namePattern(part);
      const names = unlessAbsent(() => readdirSync(placeOf(folder, start)));
      return names.filter((name) => wanted.test(name)).map((name) => `${start}${name}/`);
    });
  const files = starts.flatMap((start) =>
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
  return files.filter(({ isFile }) => isFile || !pattern.includes('*')).sort((a, b) => b.modified - a.modified);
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
