import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { ReadbackError } from '../../core/errors.ts';
import { limits } from '../../core/limits.ts';
import { spawnGit } from './git.ts';
import type { Repository } from './repository.ts';

export interface GitObject {
  id: string;
  type: string;
  size: number;
  /** Absent for a blob over the size limit. */
  bytes?: Buffer;
}

interface Waiter {
  resolve(object: GitObject | undefined): void;
  reject(error: Error): void;
}

/** Reads any number of objects and refs through one git process. */
export class ObjectStore {
  readonly repository: Repository;
  readonly #git: ChildProcessWithoutNullStreams;
  readonly #waiting: Waiter[] = [];
  #answered = 0;
  #header = '';
  #current: { object: GitObject; filled: number } | undefined;
  #failure: Error | undefined;

  constructor(repository: Repository) {
    this.repository = repository;
    this.#git = spawnGit(repository.root, ['cat-file', '--batch']);
    let stderr = '';
    this.#git.stderr.on('data', (chunk: Buffer) => {
      stderr += chunk;
    });
    this.#git.stdout.on('data', (chunk: Buffer) => this.#take(chunk));
    this.#git.on('error', (error) => this.#fail(error.message));
    this.#git.on('close', () => this.#fail(stderr.trim()));
  }

  /** Takes an object id or a revision. Undefined when git has no such object. */
  read(name: string): Promise<GitObject | undefined> {
    if (this.#failure) return Promise.reject(this.#failure);
    if (/[\r\n]/.test(name)) return Promise.resolve(undefined);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      this.#git.stdin.write(`${name}\n`);
    });
  }

  /** For an object that a tree or commit names, where absence means a damaged or partial clone. */
  async require(id: string): Promise<GitObject> {
    const object = await this.read(id);
    if (!object)
      throw new ReadbackError(`git has no object ${id}. Run \`git fetch\`, or \`git fsck\` if it stays missing.`);
    return object;
  }

  close(): void {
    this.#git.stdin.end();
  }

  #fail(cause: string): void {
    this.#failure ??= new ReadbackError(`git could not read an object: ${cause}`);
    for (const waiter of this.#waiting.splice(this.#answered)) waiter.reject(this.#failure);
  }

  #answer(object: GitObject | undefined): void {
    this.#waiting[this.#answered++]?.resolve(object);
    // A settled promise holds its object's bytes.
    if (this.#answered === this.#waiting.length) this.#answered = this.#waiting.length = 0;
  }

  #take(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; )
      at = this.#current ? this.#takeBody(chunk, at, this.#current) : this.#takeHeader(chunk, at);
  }

  #takeHeader(chunk: Buffer, at: number): number {
    const end = chunk.indexOf('\n', at);
    this.#header += chunk.toString('latin1', at, end < 0 ? chunk.length : end);
    if (end < 0) return chunk.length;
    const [, id, type, length] = /^([0-9a-f]{40,}) (\w+) (\d+)$/.exec(this.#header) ?? [];
    this.#header = '';
    if (id && type) {
      const size = Number(length);
      const bytes = type === 'blob' && size > limits.readBytes ? undefined : Buffer.allocUnsafe(size);
      this.#current = { object: { id, type, size, bytes }, filled: 0 };
    } else this.#answer(undefined);
    return end + 1;
  }

  #takeBody(chunk: Buffer, at: number, current: { object: GitObject; filled: number }): number {
    const { object } = current;
    const withNewline = object.size + 1;
    const end = Math.min(chunk.length, at + withNewline - current.filled);
    if (object.bytes && current.filled < object.size) chunk.copy(object.bytes, current.filled, at, end);
    current.filled += end - at;
    if (current.filled === withNewline) {
      this.#current = undefined;
      this.#answer(object);
    }
    return end;
  }
}

export function withObjects<T>(repository: Repository, work: (objects: ObjectStore) => Promise<T>): Promise<T> {
  const objects = new ObjectStore(repository);
  return work(objects).finally(() => objects.close());
}
