import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { realPlaceOf } from '../../../agents/setup/text-file.ts';
import { fingerprint } from '../../../core/fingerprint.ts';
import { once } from '../../../core/once.ts';
import { count, listOf } from '../../../core/words.ts';
import { stateOfFiles, statsOf } from '../../../platform/disk.ts';
import { worktreeAround } from '../../../platform/git/head-moves.ts';
import { commitOf, commitsOnlyIn, type LoggedCommit, refsIn } from '../../../platform/git/refs.ts';
import { worktreeFolders } from '../../../platform/git/state.ts';
import { stashesIn, type Unsaved, unsavedIn } from '../../../platform/git/unsaved.ts';
import { isInside } from '../../../platform/paths.ts';
import { BUNDLED, BuildOutput } from '../measure/built.ts';
import { savedEarlier } from './git/earlier.ts';
import { aboutPaths, describeCommits, type Measured, shown } from './loss.ts';
import type { GuardContext, Step } from './rule.ts';
import { isFolder, keptEarlier } from './targets.ts';
import { isCachePath, isDisposable, soundsBuilt, temporaryFolders } from './worth.ts';

export type Kind = 'edited' | 'untracked' | 'ignored' | 'outside';

/** Where a call runs, and what comes before it on its line. */
export type Place = Pick<Step, 'cwd' | 'earlier'>;

const PHRASES: Record<Kind, (amount: number) => string> = {
  edited: (amount) => `${count(amount, 'file')} with uncommitted edits`,
  untracked: (amount) => count(amount, 'untracked file'),
  ignored: (amount) => `${count(amount, 'ignored file')} that git cannot restore`,
  outside: (amount) => `${count(amount, 'file')} outside any repository`,
};
const MOST_FILES = 2000;
const MOST_SECONDS = 5;

export function phrasesFor(kinds: readonly Kind[]): string[] {
  return Object.entries(PHRASES).flatMap(([kind, phrase]) => {
    const amount = kinds.filter((each) => each === kind).length;
    return amount > 0 ? phrase(amount) : [];
  });
}

/** Whether a path lies in a temporary folder, and not in a home folder or working tree that is kept there. */
export function isScratch(path: string, kept: readonly string[], context: GuardContext): boolean {
  const innermost = (folders: readonly string[]): number =>
    Math.max(0, ...folders.filter((folder) => isInside(path, folder)).map(({ length }) => length));
  return innermost(temporaryFolders(context).map(realPlaceOf)) > innermost(kept);
}

/** The folders that are never scratch. */
function workplacesOf(step: Place, context: GuardContext): string[] {
  const start = step.earlier[0]?.cwd ?? step.cwd;
  const trees = [start, step.cwd].map((folder) => folder && worktreeAround(folder));
  const isProject = start && !context.root && !trees[0] && !temporaryFolders(context).includes(start);
  const folders = [context.root, context.env.HOME, ...trees, isProject && start];
  return [...new Set(folders.flatMap((folder) => (folder ? realPlaceOf(folder) : [])))];
}

/** Collects what deleting some paths would lose. */
export class LossEstimate {
  readonly files: Map<string, Kind> = new Map();
  readonly #commits: LoggedCommit[] = [];
  readonly #stashes: string[] = [];
  readonly #step: Place;
  readonly #built = new BuildOutput();
  readonly #context: GuardContext;
  readonly #kept: string[];
  readonly #isKeptEarlier: (path: string) => boolean;
  readonly #unsaved = new Map<string, Unsaved[]>();
  readonly #visited = new Set<string>();
  readonly #deadline = Date.now() + MOST_SECONDS * 1000;
  #isPartial = false;

  readonly #otherWorktrees = once(async () => {
    if (this.#context.root) this.#kept.push(...(await worktreeFolders(this.#context.root)).map(realPlaceOf));
  });

  /** `kept` names more folders that are not scratch. A copy in one of the `deleted` paths saves nothing. */
  constructor(step: Place, context: GuardContext, kept: string[] = [], deleted: string[] = []) {
    this.#step = step;
    this.#context = context;
    this.#kept = [...workplacesOf(step, context), ...kept];
    this.#isKeptEarlier = keptEarlier(step, deleted);
  }

  async add(path: string): Promise<void> {
    if (this.#visited.has(path) || this.#isSpent() || !statsOf(path) || statsOf(path)?.isSymbolicLink()) return;
    this.#visited.add(path);
    if (this.#isKeptEarlier(path)) return;
    if (isScratch(path, this.#kept, this.#context)) await this.#otherWorktrees();
    // These come first, so that they are shown even where the rest is too much to count.
    for (const folder of this.#kept)
      if (isInside(folder, path) && worktreeAround(folder) === folder) await this.add(folder);
    if (isScratch(path, this.#kept, this.#context)) {
      for (const folder of this.#kept) if (isInside(folder, path)) await this.add(folder);
      return;
    }
    const root = worktreeAround(path);
    if (root) return this.#addInRepository(path, root);
    const base = this.#kept.find((folder) => isInside(path, folder) && folder !== this.#context.env.HOME);
    if (!isCachePath(path)) await this.#walk(path, 'outside', base ?? dirname(path));
  }

  async #addInRepository(path: string, root: string): Promise<void> {
    const name = relative(root, path);
    if (/^(\.git(\/(objects|refs|packed-refs)(\/.*(?<!\.lock))?)?)?$/.test(name)) await this.#addHistory(root);
    if (/^\.git(\/|$)/.test(name) || isCachePath(name)) return;
    if (!this.#unsaved.has(root)) this.#unsaved.set(root, await unsavedIn(root));
    const isSaved = savedEarlier(this.#step, root);
    for (const entry of this.#unsaved.get(root) ?? []) {
      const inner = isInside(entry.path, path) ? entry.path : isInside(path, entry.path) ? path : undefined;
      if (!inner || isSaved(entry)) continue;
      if (entry.kind === 'submodule') await this.add(inner);
      else if (entry.kind === 'ignored') await this.#walk(inner, 'ignored', root);
      // A folder named `build` that holds tracked files is source.
      else if (entry.kind === 'untracked') await this.#walk(inner, 'untracked', dirname(entry.path));
      else if (!this.#isKeptEarlier(inner) && !this.#isCommittedBuild(inner, root)) await this.#count(entry, 'edited');
    }
  }

  #isCommittedBuild(path: string, root: string): boolean {
    return /(^|\/)dist\//.test(relative(root, path)) && this.#built.covers(path, root, root);
  }

  async #count(entry: Unsaved, kind: Kind): Promise<void> {
    if (!(await this.#context.agent?.isOwnEdit(entry))) this.files.set(entry.path, kind);
  }

  /** What git does not ignore is meant to be kept, unless its name says otherwise too. */
  #isBuilt(path: string, kind: Kind, base: string): boolean {
    const isNamedSo = soundsBuilt(relative(base, path));
    if (kind !== 'ignored' && !isNamedSo) return false;
    if (kind === 'ignored' && isNamedSo && BUNDLED.test(path)) return true;
    return this.#built.covers(path, base, kind === 'outside' ? base : (worktreeAround(base) ?? base));
  }

  async #addHistory(root: string): Promise<void> {
    // A linked worktree's history lives in the main one.
    if (!isFolder(join(root, '.git')) || this.#visited.has(`${root}\0`)) return;
    this.#visited.add(`${root}\0`);
    const [refs, head, stashes] = await Promise.all([refsIn(root), commitOf(root, 'HEAD'), stashesIn(root)]);
    const idsIn = (space: string): string[] => refs.filter(({ name }) => name.startsWith(space)).map(({ id }) => id);
    const tips = [...idsIn('refs/heads/'), ...(head ? [head] : [])];
    for (const commit of await commitsOnlyIn(root, tips, idsIn('refs/remotes/'))) this.#commits.push(commit);
    this.#stashes.push(...stashes.map(({ id }) => id));
  }

  /** Only the names below `base` tell whether something is disposable. */
  async #walk(path: string, kind: Kind, base: string): Promise<void> {
    if (this.#isSpent() || isDisposable(relative(base, path), kind === 'ignored') || this.#isKeptEarlier(path)) return;
    if (this.#isBuilt(path, kind, base)) return;
    const stats = statsOf(path);
    const isBuiltProgram = kind === 'ignored' && stats && stats.mode & 0o100 && !basename(path).includes('.');
    if (stats?.isFile() && stats.size > 0 && !isBuiltProgram)
      await this.#count({ path, kind: kind === 'ignored' ? kind : 'untracked' }, kind);
    if (!stats?.isDirectory() || ['CACHEDIR.TAG', 'pyvenv.cfg'].some((mark) => existsSync(join(path, mark)))) return;
    if (existsSync(join(path, '.git'))) return this.add(path);
    try {
      for (const name of readdirSync(path)) await this.#walk(join(path, name), kind, base);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EACCES') throw error;
      this.#isPartial = true;
    }
  }

  #isSpent(): boolean {
    const isSpent = this.files.size >= MOST_FILES || Date.now() > this.#deadline;
    this.#isPartial ||= isSpent;
    return isSpent;
  }

  loss(targets: readonly string[]): Measured | undefined {
    const [paths, kinds] = [[...this.files.keys()], [...this.files.values()]];
    const [commits, stashes] = [this.#commits.length, this.#stashes.length];
    const phrases = phrasesFor(kinds);
    if (commits > 0) phrases.push(`${count(commits, 'commit')} that no remote has`);
    if (stashes > 0) phrases.push(count(stashes, 'stash', 'stashes'));
    if (phrases.length === 0 && !this.#isPartial) return undefined;
    const least = this.#isPartial ? 'at least ' : '';
    return {
      says: phrases.length > 0 ? `deletes ${least}${listOf(phrases, 6)}` : 'deletes files that Readback could not read',
      details: [...paths.map((path) => shown(path, this.#context.root)), ...describeCommits(this.#commits)],
      state: fingerprint(
        targets,
        stateOfFiles(paths),
        this.#stashes,
        this.#commits.map(({ id }) => id),
      ),
      unmeasured: this.#isPartial
        ? `Readback looks at ${MOST_FILES} files for ${MOST_SECONDS} seconds at most, and did not see everything.`
        : undefined,
      about: aboutPaths(targets.filter((target) => commits > 0 || paths.some((path) => isInside(path, target)))),
    };
  }
}
