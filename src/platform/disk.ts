import { createHash } from 'node:crypto';
import { createReadStream, lstatSync, readFileSync, type Stats } from 'node:fs';
import { lstat, readdir, readlink, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { fingerprint } from '../core/fingerprint.ts';
import type { State } from '../core/target.ts';

/** Beyond any of these, a path has no state. */
export const STATE_LIMITS = { entries: 20_000, bytes: 256 * 1024 * 1024, seconds: 3 } as const;

function isAbsence(error: unknown): boolean {
  return /^(ENOENT|ENOTDIR)$/.test((error as NodeJS.ErrnoException).code ?? '');
}

/** Reads whole trees, and throws once it has read too much. */
class Reading {
  #entries = 0;
  #bytes = 0;
  readonly #deadline = Date.now() + STATE_LIMITS.seconds * 1000;

  async digest(path: string): Promise<string> {
    const stats = await lstat(path);
    this.#spend(stats);
    if (stats.isSymbolicLink()) return fingerprint('link', await readlink(path));
    if (stats.isFile()) return fingerprint('file', (stats.mode & 0o100) !== 0, await this.#content(path));
    // To open a pipe or a device could block for ever.
    if (!stats.isDirectory()) return fingerprint('special', stats.mode);
    const entries: string[][] = [];
    for (const name of (await readdir(path)).sort()) entries.push([name, await this.digest(join(path, name))]);
    return fingerprint('folder', entries);
  }

  #spend(stats: Stats): void {
    this.#bytes += stats.isFile() ? stats.size : 0;
    if (++this.#entries > STATE_LIMITS.entries || this.#bytes > STATE_LIMITS.bytes || Date.now() > this.#deadline)
      throw new RangeError('Too much to read.');
  }

  async #content(path: string): Promise<string> {
    const hash = createHash('sha256');
    const signal = AbortSignal.timeout(Math.max(0, this.#deadline - Date.now()));
    for await (const chunk of createReadStream(path, { signal })) hash.update(chunk);
    return hash.digest('hex');
  }
}

/** The content of a file or of a whole folder. A link that is named is followed; those inside a folder are not. */
export async function stateOfPath(path: string): Promise<State> {
  try {
    await lstat(path);
  } catch (error) {
    return isAbsence(error) ? fingerprint('absent') : null;
  }
  return new Reading().digest(await realpath(path).catch(() => path)).catch(() => null);
}

/** Of a link itself, and not of what it points at. Undefined if nothing is there. */
export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch (error) {
    if (isAbsence(error) || (error as NodeJS.ErrnoException).code === 'ENAMETOOLONG') return undefined;
    throw error;
  }
}

const HASHED = { files: 500, bytes: 1024 * 1024 } as const;

/** Of a list of any length: the first small files by their content, and the rest by size and time of change. */
export function stateOfFiles(paths: readonly string[]): string {
  const states = paths.toSorted().map((path, at) => {
    const stats = statsOf(path);
    if (!stats?.isFile() || at >= HASHED.files || stats.size > HASHED.bytes)
      return [path, stats?.size ?? null, stats?.ctimeMs ?? null];
    return [path, createHash('sha256').update(readFileSync(path)).digest('hex')];
  });
  return fingerprint(states);
}
