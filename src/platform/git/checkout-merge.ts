import { constants, cpSync, mkdirSync, readFileSync, readlinkSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ReadbackError } from '../../core/errors.ts';
import { statsOf } from '../disk.ts';
import { readJsonFile, writeJsonFile } from '../json-file.ts';
import { tryLock } from '../lock.ts';
import { isAlive, startOf } from '../process/tree.ts';
import { askGit, git, joinRecords, splitRecords, tryGit } from './git.ts';

// Git rewrites a checkout file by file, and does not take that back when it is stopped. So the old files are copied
// first, with a note by which a later process can finish the job.

/** What became of the files of a merge that git did not complete. */
export interface Undone {
  /** They are as they were before. */
  restored: string[];
  /** Someone has changed them since git began, so they were left alone. */
  left: string[];
}

interface Note {
  version: 1;
  branch: string;
  tip: string;
  commit: string;
  /** The copy of each is named by its place in this list. */
  paths: string[];
  /** Those of them that had a staged change. */
  staged: string[];
  time: number;
  /** Of git, which outlives the process that started it. */
  process?: { pid: number; started: number };
}

const NO_NOTE: Note = { version: 1, branch: '', tip: '', commit: '', paths: [], staged: [], time: 0 };
const WAIT_MS = 120_000;
const POLL_MS = 50;
/** Git takes each of its locks right before or after it writes the files. */
const LOCK_SLACK_MS = 3000;
const MERGE = ['merge', '--ff-only', '--no-autostash', '--no-overwrite-ignore', '--no-verify-signatures', '--quiet'];

const namesFrom = async (checkout: string, verb: string, ...args: string[]): Promise<string[]> =>
  splitRecords(await git(checkout, [verb, '-r', '-z', '--name-only', '--no-renames', '--ignore-submodules', ...args]));

/** Undefined where there is no file or link. */
function contentOf(path: string): Buffer | undefined {
  const stats = statsOf(path);
  return stats?.isSymbolicLink() ? readlinkSync(path, 'buffer') : stats?.isFile() ? readFileSync(path) : undefined;
}

function isSame(one: string, other: string): boolean {
  const [content, otherContent] = [contentOf(one), contentOf(other)];
  if (!content || !otherContent) return content === otherContent;
  return content.equals(otherContent) && statsOf(one)?.mode === statsOf(other)?.mode;
}

function copy(from: string, to: string): void {
  cpSync(from, to, { verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE });
}

class CheckoutMerge {
  readonly #checkout: string;
  readonly #folder: string;
  readonly #noteFile: string;

  constructor(checkout: string, gitFolder: string) {
    this.#checkout = checkout;
    this.#folder = join(gitFolder, 'readback-merge');
    this.#noteFile = join(this.#folder, 'note.json');
  }

  /** Gives git's reason if it did not complete. */
  async merge(branch: string, tip: string, commit: string): Promise<({ output: string } & Undone) | undefined> {
    const paths = await namesFrom(this.#checkout, 'diff-tree', tip, commit);
    const staged = await namesFrom(this.#checkout, 'diff-index', '--cached', tip);
    mkdirSync(this.#folder, { recursive: true });
    for (const [at, path] of paths.entries())
      if (statsOf(this.#place(path))?.isDirectory() === false) copy(this.#place(path), this.#copyOf(at));
    const note: Note = { version: 1, branch, tip, commit, paths, staged, time: Date.now() };
    writeJsonFile(this.#noteFile, note);
    const { ok, stderr } = await tryGit(this.#checkout, ['-c', 'maintenance.auto=false', ...MERGE, commit], {
      outlives: (pid) => writeJsonFile(this.#noteFile, { ...note, process: { pid, started: startOf(pid) } }),
    });
    if (!ok) return { output: stderr || 'git was ended by a signal.', ...(await this.undo()) };
    this.#forget();
    return undefined;
  }

  async undo(): Promise<Undone> {
    const note = readJsonFile(this.#noteFile, NO_NOTE);
    const undone: Undone = { restored: [], left: [] };
    if (note.commit) {
      await this.#outwait(note);
      await this.#removeLocks(note);
      // A commit holds the others by now: the merge's own, or the person's.
      const settled = new Set(await namesFrom(this.#checkout, 'diff-tree', note.tip, 'HEAD'));
      const changed = [...note.paths.entries()].filter(
        ([at, path]) => !settled.has(path) && !isSame(this.#place(path), this.#copyOf(at)),
      );
      const written: typeof changed = [];
      for (const entry of changed)
        if (await this.#isByGit(note, entry[1])) written.push(entry);
        else undone.left.push(entry[1]);
      this.#restore(written);
      undone.restored = written.map(([, path]) => path);
      await this.#unstage(note, settled);
    }
    this.#forget();
    return undone;
  }

  #place(path: string): string {
    return join(this.#checkout, path);
  }

  #copyOf(at: number): string {
    return join(this.#folder, String(at));
  }

  /** The note goes first: without its copies it would read as if no file had been there. */
  #forget(): void {
    rmSync(this.#noteFile, { force: true });
    rmSync(this.#folder, { recursive: true, force: true });
  }

  async #outwait({ process }: Note): Promise<void> {
    for (let waited = 0; process && isAlive(process.pid, process.started); waited += POLL_MS) {
      if (waited > WAIT_MS)
        throw new ReadbackError(`git (process ${process.pid}) is still merging. Let it finish or end it, then resume.`);
      await sleep(POLL_MS);
    }
  }

  async #removeLocks({ branch, paths, time }: Note): Promise<void> {
    const names = ['index', 'HEAD', 'ORIG_HEAD', 'AUTO_MERGE', `refs/heads/${branch}`];
    const locks = await git(this.#checkout, ['rev-parse', ...names.flatMap((name) => ['--git-path', `${name}.lock`])]);
    const last = paths.reduce((latest, path) => Math.max(latest, statsOf(this.#place(path))?.birthtimeMs ?? 0), time);
    for (const lock of locks.split('\n').map((path) => resolve(this.#checkout, path))) {
      const made = statsOf(lock)?.mtimeMs ?? 0;
      if (made >= time - POLL_MS && made <= last + LOCK_SLACK_MS) rmSync(lock, { force: true });
    }
  }

  /** Whether what is there is nothing, the new content, or the start of it. */
  async #isByGit({ commit }: Note, path: string): Promise<boolean> {
    const content = contentOf(this.#place(path));
    if (!content?.length) return true;
    const [name, isCut] = [`${commit}:${path}`, content.length % 4096 === 0];
    const id = await askGit(this.#checkout, ['rev-parse', '--verify', '--quiet', name]);
    if (!id) return false;
    if (id === (await askGit(this.#checkout, ['hash-object', '--', path]))) return true;
    for (const form of ['blob', '--filters']) {
      const { stdout } = await tryGit(this.#checkout, ['cat-file', form, name]);
      if (content.equals(isCut ? stdout.subarray(0, content.length) : stdout)) return true;
    }
    return false;
  }

  /** All go before any comes back, since a folder may have taken a file's place. */
  #restore(written: [number, string][]): void {
    for (const [, path] of written) {
      if (contentOf(this.#place(path))) rmSync(this.#place(path));
      for (let folder = dirname(path); folder !== '.'; folder = dirname(folder))
        try {
          rmdirSync(this.#place(folder));
        } catch {
          // It holds something else.
          break;
        }
    }
    for (const [at, path] of written) if (statsOf(this.#copyOf(at))) copy(this.#copyOf(at), this.#place(path));
  }

  async #unstage({ paths, staged, commit }: Note, settled: Set<string>): Promise<void> {
    const others = new Set([
      ...staged,
      ...settled,
      ...(await namesFrom(this.#checkout, 'diff-index', '--cached', commit)),
    ]);
    const input = joinRecords(paths.filter((path) => !others.has(path)));
    const reset = ['--literal-pathspecs', 'reset', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul'];
    if (input) await git(this.#checkout, reset, { input });
  }
}

async function withMerge<T>(checkout: string, use: (merge: CheckoutMerge) => Promise<T>): Promise<T> {
  const gitFolder = await git(checkout, ['rev-parse', '--absolute-git-dir']);
  const file = join(gitFolder, 'readback-merge.lock');
  let lock = tryLock(file);
  for (let waited = 0; !lock; waited += POLL_MS, lock = tryLock(file)) {
    if (waited > WAIT_MS) throw new ReadbackError('Another run is merging into this checkout. Resume when it is done.');
    await sleep(POLL_MS);
  }
  try {
    return await use(new CheckoutMerge(checkout, gitFolder));
  } finally {
    lock.release();
  }
}

/** Takes back what an interrupted merge has left in a checkout, if anything. */
export function undoHalfMerge(checkout: string): Promise<Undone> {
  return withMerge(checkout, (merge) => merge.undo());
}

/** Whole or not at all. Git never overwrites uncommitted or ignored work. */
export function mergeInCheckout(
  checkout: string,
  branch: string,
  tip: string,
  commit: string,
): ReturnType<CheckoutMerge['merge']> {
  return withMerge(checkout, async (merge) => {
    await merge.undo();
    return merge.merge(branch, tip, commit);
  });
}
