import { accessSync, constants, lstatSync, type Stats } from 'node:fs';
import { join, relative } from 'node:path';
import { limits, megabytes } from '../../core/limits.ts';
import type { LeftOut } from '../../core/verdict.ts';
import { askGit, git, gitBytes, joinRecords, splitRecords } from './git.ts';
import { installedFolderOf } from './ignored.ts';
import type { Repository } from './repository.ts';
import { type ScratchIndex, scratchIndex } from './scratch-index.ts';

// File names need not be UTF-8. As latin1 they go back to git byte for byte.
type RawPath = string;
const toBytes = (raw: string): Buffer => Buffer.from(raw, 'latin1');
const toText = (raw: RawPath): string => toBytes(raw).toString();

const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, u: 10, '?': 1, '!': 1 };

export interface Snapshot {
  tree: string;
  /** The files that differ from `HEAD`, each with the id of its content there. */
  unsaved: { path: string; committed?: string }[];
  /** What git ignores, with a trailing `/` on folders. */
  ignored: string[];
  /** Left out by a stated limit. */
  leftOut: LeftOut[];
  /** Work that exists and could not be recorded. */
  missed: LeftOut[];
}

/** Records the working tree as a git tree, through a private copy of the index. */
export class WorkingTree {
  readonly #repository: Repository;
  readonly #index: ScratchIndex;
  readonly #stateFolder: string;

  /** `stateHome` is never part of a snapshot, even in a repository that holds it. */
  constructor(repository: Repository, stateHome: string) {
    this.#repository = repository;
    this.#index = scratchIndex(join(repository.gitFolder, 'index'));
    this.#stateFolder = `${relative(repository.root, stateHome)}/`;
  }

  async snapshot(): Promise<Snapshot> {
    const [listing, status] = await Promise.all([this.#records(['ls-files', '-v', '-z']), this.#status()]);
    const wasHiding = await this.#clearHidingFlags(listing);
    const { changed, ...seen } = this.#sort(wasHiding ? await this.#status() : status);
    return { ...seen, tree: await this.#record(changed) };
  }

  /** Whether the files differ now from the snapshot that this object took. */
  async hasMovedFrom(tree: string): Promise<boolean> {
    const { changed } = this.#sort(await this.#status());
    return changed.length > 0 && (await this.#record(changed)) !== tree;
  }

  close(): void {
    this.#index.remove();
  }

  async #records(args: string[]): Promise<string[]> {
    return splitRecords((await gitBytes(this.#repository.root, args, { index: this.#index.path })).toString('latin1'));
  }

  #status(): Promise<string[]> {
    const flags = [
      '--porcelain=v2',
      '-z',
      '--untracked-files=all',
      '--ignored=matching',
      '--no-renames',
      '--ignore-submodules=none',
    ];
    return this.#records(['status', ...flags]);
  }

  async #update(flags: string[], paths: RawPath[]): Promise<void> {
    if (paths.length === 0) return;
    const input = toBytes(joinRecords(paths));
    await git(this.#repository.root, ['update-index', ...flags, '-z', '--stdin'], { index: this.#index.path, input });
  }

  async #record(paths: RawPath[]): Promise<string> {
    await this.#update(['--add', '--remove', '--replace'], paths);
    return git(this.#repository.root, ['write-tree'], { index: this.#index.path });
  }

  #onDisk(path: RawPath): Buffer {
    return Buffer.concat([Buffer.from(`${this.#repository.root}/`), toBytes(path)]);
  }

  #stat(path: RawPath): Stats | undefined {
    return lstatSync(this.#onDisk(path), { throwIfNoEntry: false });
  }

  /** `assume-unchanged` and `skip-worktree` hide edits. Files that a sparse checkout leaves out are not deletions. */
  async #clearHidingFlags(listing: string[]): Promise<boolean> {
    const tagged = (tag: RegExp): RawPath[] =>
      listing.filter((record) => tag.test(record)).map((record) => record.slice(2));
    const assumed = tagged(/^[a-z]/);
    const skipped = tagged(/^[Ss]/);
    const sparse =
      skipped.length > 0 &&
      (await askGit(this.#repository.root, ['config', '--bool', 'core.sparseCheckout'])) === 'true';
    const hidden = sparse ? skipped.filter((path) => this.#stat(path)) : skipped;
    await this.#update(['--no-assume-unchanged'], assumed);
    await this.#update(['--no-skip-worktree'], hidden);
    return assumed.length + hidden.length > 0;
  }

  #isUnreadable(path: RawPath): boolean {
    try {
      if (this.#stat(path)?.isFile()) accessSync(this.#onDisk(path), constants.R_OK);
      return false;
    } catch {
      return true;
    }
  }

  #sort(status: string[]): Omit<Snapshot, 'tree'> & { changed: RawPath[] } {
    const sorted = {
      changed: [] as RawPath[],
      unsaved: [] as Snapshot['unsaved'],
      ignored: [] as string[],
      leftOut: [] as LeftOut[],
      missed: [] as LeftOut[],
    };
    const deleted: RawPath[] = [];
    for (const record of status) {
      const fields = record.split(' ');
      const [type = '', state = '', submodule = ''] = fields;
      if (!(type in FIELDS_BEFORE_PATH)) continue;
      const path = fields.slice(FIELDS_BEFORE_PATH[type]).join(' ');
      const item = toText(path);
      if (item.startsWith(this.#stateFolder)) continue;
      if (type === '1' && /^S.(M.|.U)$/.test(submodule)) {
        sorted.missed.push({ item, reason: 'a submodule with uncommitted work; commit it there' });
      }
      const installed = type === '?' || type === '!' ? installedFolderOf(item) : undefined;
      const inHead = type === '1' && /[^0]/.test(fields[6] ?? '') ? fields[6] : undefined;
      if (!installed && type !== '!') sorted.unsaved.push({ path: item, committed: inHead });
      if (installed || type === '!') sorted.ignored.push(installed ?? item);
      else if (type === '1' && state[1] === '.') continue;
      else if (type === '1' && state[1] === 'D') deleted.push(path);
      else if (type === '?' && path.endsWith('/')) sorted.leftOut.push({ item, reason: 'a git repository of its own' });
      else if (this.#isUnreadable(path)) sorted.missed.push({ item, reason: 'not readable; fix its permissions' });
      else if (type === '?' && (this.#stat(path)?.size ?? 0) > limits.untrackedBytes) {
        sorted.leftOut.push({ item, reason: `untracked and larger than ${megabytes(limits.untrackedBytes)}` });
      } else sorted.changed.push(path);
    }
    return { ...sorted, ignored: [...new Set(sorted.ignored)], changed: [...deleted, ...sorted.changed] };
  }
}
