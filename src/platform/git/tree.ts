import { posix } from 'node:path';
import type { FileVersion } from '../../core/change.ts';
import { limits, megabytes } from '../../core/limits.ts';
import type { Tree } from '../../core/tree.ts';
import { git, splitRecords } from './git.ts';
import type { ObjectStore } from './objects.ts';

const FOLDER_MODE = '40000';
// Git's own test for a binary file.
const SNIFFED_BYTES = 8000;

export type Content = { text: string; unread?: undefined } | { text?: undefined; unread: string };

export function fileVersion(path: string, mode: string, id: string): FileVersion {
  return { path, mode, id, kind: mode === '160000' ? 'submodule' : mode === '120000' ? 'symlink' : 'file' };
}

export function toContent(bytes: Buffer | undefined): Content {
  if (!bytes || bytes.length > limits.readBytes) return { unread: `larger than ${megabytes(limits.readBytes)}` };
  if (bytes.subarray(0, SNIFFED_BYTES).includes(0)) return { unread: 'binary, or text that is not UTF-8' };
  return { text: new TextDecoder().decode(bytes) };
}

export async function readContent(objects: ObjectStore, version: FileVersion): Promise<Content> {
  if (version.kind !== 'file') return { unread: `a ${version.kind}` };
  const object = await objects.read(version.id);
  return object ? toContent(object.bytes) : { unread: 'missing from this clone' };
}

type Entries = Map<string, { mode: string; id: string }>;

export class GitTree implements Tree {
  readonly id: string;
  readonly #objects: ObjectStore;
  readonly #folders = new Map<string, Promise<Entries>>();

  constructor(objects: ObjectStore, id: string) {
    this.#objects = objects;
    this.id = id;
  }

  async find(path: string): Promise<FileVersion | undefined> {
    const entry = await this.#entry(path);
    return entry && entry.mode !== FOLDER_MODE ? fileVersion(path, entry.mode, entry.id) : undefined;
  }

  async read(path: string): Promise<string | undefined> {
    const version = await this.find(path);
    return version && (await readContent(this.#objects, version)).text;
  }

  async list(folder: string): Promise<string[]> {
    return [...(await this.#entries(folder))].map(([name, { mode }]) => (mode === FOLDER_MODE ? `${name}/` : name));
  }

  async paths(): Promise<string[]> {
    const args = ['ls-tree', '-r', '-z', '--name-only', '--full-tree', this.id];
    return splitRecords(await git(this.#objects.repository.root, args));
  }

  async #entry(path: string): Promise<{ mode: string; id: string } | undefined> {
    if (path === '') return { mode: FOLDER_MODE, id: this.id };
    return (await this.#entries(path.slice(0, Math.max(0, path.lastIndexOf('/'))))).get(posix.basename(path));
  }

  #entries(folder: string): Promise<Entries> {
    const entries = this.#folders.get(folder) ?? this.#load(folder);
    this.#folders.set(folder, entries);
    return entries;
  }

  async #load(folder: string): Promise<Entries> {
    const entries: Entries = new Map();
    const self = await this.#entry(folder);
    const bytes = self?.mode === FOLDER_MODE ? (await this.#objects.require(self.id)).bytes : undefined;
    // Each entry is "mode name", a zero byte, and the raw id.
    for (let at = 0; bytes && at < bytes.length; ) {
      const space = bytes.indexOf(' ', at);
      const zero = bytes.indexOf(0, space);
      const end = zero + 1 + this.id.length / 2;
      entries.set(bytes.toString('utf8', space + 1, zero), {
        mode: bytes.toString('latin1', at, space),
        id: bytes.toString('hex', zero + 1, end),
      });
      at = end;
    }
    return entries;
  }
}
