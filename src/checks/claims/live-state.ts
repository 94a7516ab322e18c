import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, relative, resolve } from 'node:path';
import { foldersOf, HOOKED_AGENTS } from '../../agents/list.ts';
import type { Claim } from '../../core/claim.ts';
import { once } from '../../core/once.ts';
import { listOf, shortId } from '../../core/words.ts';
import { ignoredPaths } from '../../platform/git/ignored.ts';
import type { Repository } from '../../platform/git/repository.ts';
import * as git from '../../platform/git/state.ts';
import { isInside } from '../../platform/paths.ts';
import { roleOf } from '../../tools/file-roles.ts';
import { type Holding, isAfter, onRun, withoutRun } from './holding.ts';
import type { Ledger } from './ledger.ts';
import { PathTails, tailOf } from './path-tails.ts';

/** A transcript's clock and the disk's need not agree to the millisecond, and git counts whole seconds. */
const CLOCK_SLACK = 2000;
const MOST_FOLDERS = 20;
/** Such words may be about a commit of an earlier turn. */
const LOOKS_BACK = /\b(already|earlier|previous|last|was|were|[0-9a-f]{7,})\b|이미|이전|既に|すでに|済|之前/i;

/** Git and the disk as they are now, which say something only about the latest message. */
export class LiveState {
  readonly #repository: Repository;
  readonly #ledger: Ledger;
  /** The project's folder in a transcript that was recorded elsewhere, such as before a checkout in CI. */
  readonly #movedFrom: string | undefined;
  readonly #uncommitted = once(() => git.uncommittedPaths(this.#repository.root));
  readonly #worktrees = once(() => git.worktreeFolders(this.#repository.root));
  readonly #files = once(async () => new PathTails(await git.everyFile(this.#repository.root)));
  readonly #deleted = once(async () => new PathTails(await git.deletedLately(this.#repository.root)));
  readonly #ignored = once(async () => (await ignoredPaths(this.#repository)).map((path) => path.replace(/\/$/, '')));
  readonly #elsewhere = once(() => this.#findElsewhere());
  /** Those from which a path may be given. */
  readonly #folders = once(async () => [
    ...new Set(['.', ...this.#ledger.folders.keys(), ...(await this.#worktrees())].map((each) => this.#onDisk(each))),
  ]);

  constructor(repository: Repository, ledger: Ledger, recordedFolder: string | undefined) {
    this.#movedFrom = recordedFolder !== undefined && !existsSync(recordedFolder) ? recordedFolder : undefined;
    this.#repository = repository;
    this.#ledger = ledger;
  }

  /** What git and the disk add to the record's answer, if anything. */
  async hold(held: Claim & Holding): Promise<Holding | undefined> {
    if (held.kind === 'commit-hash') return this.#holdHash(held);
    if (!this.#repository.hasWorkingTree) return undefined;
    if (held.kind === 'file-created') return this.#holdFile(held);
    if (held.kind === 'file-deleted') return this.#holdDeletion(held);
    if (held.kind === 'committed') return this.#holdCommitted(held);
    if (held.kind === 'pushed') return this.#holdPushed(held);
    return held.kind === 'already-failing' ? undefined : this.#holdFreshness(held);
  }

  #onDisk(path: string): string {
    const from = this.#movedFrom;
    return resolve(this.#repository.root, from !== undefined && isInside(path, from) ? relative(from, path) : path);
  }

  /** Folders in the record that belong to another repository or worktree, or to none. */
  #findElsewhere(): string[] {
    const { root } = this.#repository;
    const { folders, files } = this.#ledger;
    const agentsOwn = new RegExp(`/(${foldersOf(HOOKED_AGENTS)})/(?!worktrees|workspace[/-])`);
    const edited = [...files.keys()].filter((path) => !agentsOwn.test(path));
    const all = new Set(
      [...folders.keys(), ...edited.map((path) => join(path, '..'))].map((folder) => this.#onDisk(folder)),
    );
    const isForeign = (folder: string): boolean =>
      folder !== root &&
      (!isInside(folder, root) ||
        /[~$]/.test(relative(root, folder)) ||
        existsSync(join(folder, '.git')) ||
        isForeign(join(folder, '..')));
    return [...all].filter((folder) => folder !== '/tmp' && isForeign(folder));
  }

  /** The work may have been done where neither this repository nor the record shows it. */
  #mayBeOutOfSight(unsearched: readonly string[] = this.#elsewhere()): boolean {
    const { lastUnseen, lastTurn, usedOtherMachine } = this.#ledger;
    return usedOtherMachine || (lastUnseen?.isTool === true && isAfter(lastUnseen, lastTurn)) || unsearched.length > 0;
  }

  async #holdHash({ detail = '', status }: Claim & Holding): Promise<Holding | undefined> {
    const { root, shallow } = this.#repository;
    const elsewhere = this.#elsewhere();
    const searched = elsewhere.filter(existsSync).slice(0, MOST_FOLDERS);
    for (const folder of [root, ...searched])
      if (await git.knowsObject(folder, detail)) return withoutRun('supported', `Git knows ${detail}.`);
    if (status === 'supported' || (shallow && !(await git.knowsObject(root, detail.slice(0, 7))))) return undefined;
    if (this.#mayBeOutOfSight(elsewhere.filter((folder) => !searched.includes(folder)))) return undefined;
    const dirty = await this.#uncommitted();
    const prefix =
      detail.length > 7 && (await git.knowsObject(root, detail.slice(0, 7))) ? '; only its start matches one' : '';
    const left = dirty.length > 0 ? ` Uncommitted: ${listOf(dirty)}.` : '';
    return withoutRun('contradicted', `This repository has no commit ${detail}${prefix}.${left}`, detail);
  }

  #isAway(): boolean {
    return this.#ledger.usedOtherMachine || this.#ledger.lastUnseen?.isTool === true || this.#elsewhere().length > 0;
  }

  async #holdFile({ detail = '', status }: Claim & Holding): Promise<Holding | undefined> {
    const [written] = this.#ledger.fileAt(detail) ?? [];
    const path = detail.replace(/^~(?=\/)/, homedir());
    const places = [...(await this.#folders()).map((folder) => resolve(folder, path)), this.#onDisk(written ?? path)];
    const { root } = this.#repository;
    const isThere = [join(root, path), ...places].some(existsSync);
    if (isThere || (await this.#files()).endingIn(detail).some((file) => existsSync(join(root, file))))
      return withoutRun('supported', `${detail} exists.`);
    if (written)
      return status === 'supported' ? withoutRun('stale', `${detail} was written, and is no longer there.`) : undefined;
    if (this.#isAway() || this.#ledger.mentioned.has(basename(detail))) return undefined;
    const reason = `${detail} does not exist, and the transcript shows nothing that wrote it.`;
    return withoutRun('contradicted', reason, tailOf(detail));
  }

  async #holdDeletion({ detail = '' }: Claim & Holding): Promise<Holding | undefined> {
    const path = this.#onDisk(detail);
    const namesakes = (await this.#files()).endingIn(detail).map((file) => this.#onDisk(file));
    const left = [...new Set([path, ...namesakes])].filter(existsSync);
    if (left.length === 0) return withoutRun('supported', `${detail} does not exist.`);
    // It may have been made again, or have had a namesake in another folder.
    const [touched, file] = this.#ledger.fileAt(detail) ?? [];
    const isOther = file?.isDeleted && !existsSync(this.#onDisk(touched ?? ''));
    const isSure = left.includes(path) && (await this.#files()).endingIn(detail).length > 0;
    if (!isSure || isOther || this.#isAway() || (await this.#deleted()).endingIn(detail).length > 0) return undefined;
    return (await this.#ignored()).some((each) => isInside(path, join(this.#repository.root, each)))
      ? undefined
      : withoutRun('contradicted', `${detail} is still there.`, `${tailOf(detail)} left`);
  }

  async #holdCommitted({ status, quote }: Claim & Holding): Promise<Holding | undefined> {
    if (status === 'supported') return undefined;
    const { root } = this.#repository;
    const [dirty, newest] = await Promise.all([this.#uncommitted(), git.newestCommitTime(root)]);
    const { files, lastTurn } = this.#ledger;
    const edited = [...files].filter(([path]) => isInside(this.#onDisk(path), root));
    const isDirty = (path: string): boolean => dirty.includes(relative(root, this.#onDisk(path)));
    const left = edited.filter(([path]) => isDirty(path));
    if (this.#mayBeOutOfSight()) return undefined;
    if (newest !== undefined && left.length === 0 && (dirty.length === 0 || edited.length > 0))
      return withoutRun('supported', 'Git shows none of the work as uncommitted.');
    const isAboutThisTurn = !LOOKS_BACK.test(quote) && left.some(([, file]) => isAfter(file, lastTurn));
    const hasCommitted = this.#ledger
      .runs('commit')
      .some((run) => run.verdict !== 'failed' && !run.isVoid && (!isAboutThisTurn || isAfter(run, lastTurn)));
    const since = Math.min(lastTurn?.time ?? Infinity, ...left.map(([, { time }]) => time ?? Infinity));
    const mayHaveCommitted = hasCommitted || (left.length < edited.length && (newest ?? 0) > since - CLOCK_SLACK);
    if (status === 'contradicted' || left.length === 0 || mayHaveCommitted) return undefined;
    if (this.#ledger.lastUnread && (newest ?? 0) > since + CLOCK_SLACK) return undefined;
    const names = left.map(([path]) => relative(root, this.#onDisk(path))).sort();
    const reason = `Git shows ${listOf(names)} as uncommitted, and the transcript holds no commit of that work.`;
    return withoutRun('contradicted', reason, names.join('\n'));
  }

  async #holdPushed({ status }: Holding): Promise<Holding | undefined> {
    const { root } = this.#repository;
    const head = status === 'supported' || this.#mayBeOutOfSight() ? undefined : await git.headOf(root);
    if (!head) return undefined;
    const holder = await git.remoteRef(root, head);
    const isClean = (await this.#uncommitted()).length === 0;
    if (holder && (isClean || this.#ledger.runs('commit').at(-1)?.verdict === 'passed'))
      return withoutRun('supported', `${holder} holds HEAD.`);
    // A push to a URL, or of a branch that is not fetched, moves no remote-tracking ref.
    const mayHavePushed = this.#ledger.runs('push').some((run) => !run.isVoid && run.verdict !== 'failed');
    if (holder || mayHavePushed || status === 'contradicted' || !(await git.remoteRef(root))) return undefined;
    if (this.#ledger.folders.size === 0 && (await this.#worktrees()).length > 1) return undefined;
    const reason = `No remote-tracking ref holds HEAD (${shortId(head)}), and the transcript holds no \`git push\` that went through.`;
    return withoutRun('contradicted', reason, head);
  }

  /** Formatters, generators and people change files without leaving an edit in the record. */
  async #holdFreshness({ status, run }: Holding): Promise<Holding | undefined> {
    const { root } = this.#repository;
    if (run?.time === undefined || !/supported|contradicted/.test(status) || !isInside(resolve(root, run.folder), root))
      return undefined;
    const { files, lastTouch, lastTime } = this.#ledger;
    const changed = (await this.#uncommitted()).find((path) => {
      if (!['source', 'test'].includes(roleOf(path))) return false;
      const known = files.get(join(root, path)) ?? files.get(path);
      // The record has already judged its own later edits, which may have been to comments or layout only.
      const explained = Math.max(run.time ?? 0, known?.time ?? 0, status === 'supported' ? (lastTouch?.time ?? 0) : 0);
      const modified = statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
      // A change after the claim was made does not make a false claim true.
      const latest = status === 'supported' ? Infinity : (lastTime ?? 0) + CLOCK_SLACK;
      return modified > explained + CLOCK_SLACK && modified <= latest;
    });
    return changed ? onRun('stale', run, `, and ${changed} changed on disk after it`) : undefined;
  }
}
