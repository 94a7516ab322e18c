import { posix } from 'node:path';
import type { CommandEvent, TranscriptEvent } from '../../agents/transcripts/transcript.ts';
import { isInside } from '../../platform/paths.ts';
import { gitCall } from '../../platform/shell/effects.ts';
import { summarise } from '../../tools/summaries/index.ts';
import { changesOnlyComments, isCode } from './edits.ts';
import { proofOf } from './proof.ts';
import type { Moment, Run, RunKind } from './run.ts';
import { inLog } from './setting.ts';
import { type Step, stepsOf } from './steps.ts';

export interface FileChange extends Moment {
  /** A file, or a command such as `git rebase` that does not name its files. */
  what: string;
}

export interface TouchedFile extends Moment {
  isDeleted: boolean;
}

const MOST_RUNS = 100;
const MOST_NAMES = 5000;
const SCRATCH_FOLDER = /^(\/private)?\/(tmp|var\/folders)\/|^[$~]/;
const HARMLESS = /^(git|mkdir|sleep|curl|open|rm|cp|mv|touch|chmod|kill|lsof|apply_patch|wait)$/;
const MAY_CHECK = /test|spec\b|lint|check|verify|build|commit|push|install|\b(ci|sync|add|up)\b/;
const HOOK_RAN = /^(?!\[\S+ [0-9a-f]{7}| ).*(husky|pre-commit|lefthook|lint-staged|\.{5}Passed)/im;
const FORMATTER = /fmt|format|prettier|black|isort/;
const PERSON_ACTED =
  /\b(I|we)(['’]ve| have| just| already){0,2} (fixed|pushed|committed|ran|re-?ran|changed|updated|installed|did)\b|\b(pass(es|ed)?|works) now\b|했어|했습니다|しました|我已/i;

function placeOf(path: string, folder: string): string {
  return /^[/~$]/.test(path) ? path : posix.join(folder, path);
}

function mayMendOrRepeat({ classified, words }: Step): boolean {
  if (classified.tool === 'gh') return words.some((word) => /^(--push|checks|run)$|\/(git|contents)\//.test(word));
  return (
    !HARMLESS.test(classified.tool) && (classified.isGuess === true || MAY_CHECK.test(words.slice(0, 12).join(' ')))
  );
}

/** Keeps the newest entries. */
function remember<V>(map: Map<string, V>, key: string, value: V): void {
  map.delete(key);
  map.set(Buffer.from(key).toString(), value);
  if (map.size > MOST_NAMES) map.delete(map.keys().next().value ?? '');
}

/** What has happened so far in a transcript, in bounded memory. An agent's words never enter it. */
export class Ledger {
  /** By path, in the order of their last change. */
  readonly files = new Map<string, TouchedFile>();
  readonly folders = new Map<string, true>();
  /** Hashes that git printed or the person gave, by their short form. */
  readonly hashes = new Map<string, { hash: string; line: number }>();
  /** File names that came up in commands which did not fail, and may have written or removed them. */
  readonly mentioned = new Map<string, true>();
  firstChange?: FileChange;
  lastChange?: FileChange;
  /** The last change of any kind, prose, comments and formatting included. */
  lastTouch?: Moment;
  /** The last tool, subagent or person whose doings the transcript does not show. */
  lastUnseen?: Moment & { isTool?: boolean };
  /** The last command that may have fixed or repeated a run in a way that Readback cannot read. */
  lastUnread?: Moment;
  /** The last look at the history or the working tree, which may have shown a commit that a hook or a person made. */
  lastGitLook?: Moment;
  lastCommand?: Moment;
  /** When the agent spoke before its latest message. */
  spokeBefore?: Moment;
  /** Of the newest event. */
  lastTime?: number;
  lastTurn?: Moment;
  usedOtherMachine = false;
  /** The keys of `files`, by their last part. */
  readonly #pathsByName = new Map<string, string[]>();
  readonly #runs = new Map<RunKind, Run[]>();
  /** The project's folder, as the caller knows it and as the record does. */
  readonly #homes: string[];
  #lastSpoke?: Moment;
  #startFolder?: string;
  #order = 0;
  #stashed?: { lastChange?: FileChange; order: number };

  constructor(home?: string) {
    this.#homes = home === undefined ? [] : [home];
  }

  /** Oldest first. */
  runs(kind: RunKind): readonly Run[] {
    return this.#runs.get(kind) ?? [];
  }

  /** The latest entry for a path, which may be given from any folder. */
  fileAt(path: string): [string, TouchedFile] | undefined {
    const tail = posix.normalize(path).replace(/^(~|\.\.)\/|\/$/g, '');
    const known = this.#pathsByName
      .get(posix.basename(tail))
      ?.findLast((each) => each === tail || each.endsWith(`/${tail}`) || tail.endsWith(`/${each}`));
    const file = this.files.get(known ?? '');
    return known && file ? [known, file] : undefined;
  }

  add(event: TranscriptEvent): void {
    const moment = { order: ++this.#order, line: event.line, time: event.time };
    this.lastTime = event.time ?? this.lastTime;
    if (event.kind === 'command') this.#addCommand(event);
    else if (event.kind === 'edit')
      this.#touch(event.path, moment, event.how === 'deleted', () => changesOnlyComments(event));
    else if (event.kind === 'message' && !event.subagent)
      [this.spokeBefore, this.#lastSpoke] = [this.#lastSpoke, moment];
    else if (event.kind === 'tool') this.lastUnseen = { ...moment, isTool: true };
    else if (event.kind === 'delegation' && !event.isRecorded) this.lastUnseen = moment;
    else if (event.kind === 'turn' && !event.subagent) {
      this.lastTurn = moment;
      if (PERSON_ACTED.test(event.text)) this.lastUnseen = moment;
      this.#addHashes(event.text, event.line);
    }
  }

  #homeOf(path: string): string | undefined {
    return this.#homes.find((home) => isInside(path, home));
  }

  #isScratch(path: string): boolean {
    if (!SCRATCH_FOLDER.test(path) || this.#startFolder === undefined) return false;
    return !this.runs('test').some(({ folder, isScratch }) => !isScratch && isInside(path, folder));
  }

  #addHashes(text: string, line: number): void {
    for (const [hash] of text.matchAll(/\b[0-9a-f]{7,64}\b/g))
      if (hash.length > (this.hashes.get(hash.slice(0, 7))?.hash.length ?? 0))
        remember(this.hashes, hash.slice(0, 7), { hash: Buffer.from(hash).toString(), line });
  }

  #touch(path: string, moment: Moment, isDeleted: boolean, isCosmetic?: () => boolean): void {
    const wasKnown = this.files.has(path);
    remember(this.files, path, { isDeleted, ...moment });
    const namesakes = this.#pathsByName.get(posix.basename(path))?.filter((each) => each !== path) ?? [];
    remember(this.#pathsByName, posix.basename(path), [...namesakes.slice(-MOST_RUNS), Buffer.from(path).toString()]);
    const home = this.#homeOf(path);
    if (home === undefined && this.#isScratch(path)) return;
    const what = home === undefined ? path : posix.relative(home, path);
    // What a command removes without anyone having edited it is mostly build output.
    const isCleanUp = isDeleted && !isCosmetic && !wasKnown && !/\.([cm]?[jt]sx?|py|go|rs|java)$/.test(path);
    this.lastTouch = moment;
    if (!isCode(what) || isCleanUp || isCosmetic?.()) return;
    this.#stashed = undefined;
    this.#change({ what, ...moment });
  }

  #change(change: FileChange): void {
    this.firstChange ??= change;
    this.lastChange = change;
    this.lastTouch = change;
  }

  #addCommand(event: CommandEvent): void {
    if (this.#startFolder === undefined && event.cwd !== undefined) {
      this.#startFolder = event.cwd;
      this.#homes.push(event.cwd);
    }
    // A job that ended later tested the code as it was at its start.
    const changed = event.startedAt !== undefined && (this.lastChange?.line ?? 0) > event.startedAt;
    const earlier = changed ? (this.lastChange?.order ?? 0) - 0.5 : undefined;
    for (const step of stepsOf(event, this.#homes.at(-1) ?? '.')) {
      const moment = { order: ++this.#order, line: event.line, time: event.time };
      for (const run of step.runs) {
        const runs = this.#runs.get(run.kind) ?? [];
        const isBaseline = this.#stashed !== undefined;
        const isOwnScript = this.#runsOwnScript(step);
        runs.push({
          line: event.line,
          time: event.time,
          order: earlier ?? moment.order,
          isBaseline,
          isElsewhere: /^\/|^\.\.|[~$]/.test(run.folder) && this.#homeOf(run.folder) === undefined,
          isOwnScript,
          ...run,
          isScratch: run.isScratch || (isOwnScript && !run.total),
        });
        // The first runs stay, since they are the baseline.
        if (runs.length > MOST_RUNS) runs.splice(MOST_RUNS / 10, 1);
        this.#runs.set(run.kind, runs);
      }
      if (event.outcome !== 'not-run') this.#addEffects(step, event, moment);
    }
    if (event.outcome === 'not-run') return;
    this.lastCommand = { order: this.#order, line: event.line };
    if (/\b(git|gh|jj)\b/.test(event.command)) this.#addHashes(event.output, event.line);
  }

  #runsOwnScript({ folder, words, classified }: Step): boolean {
    const isToolOrTask = classified.kind !== 'chore' && !classified.isGuess;
    return (
      !isToolOrTask && words.slice(0, 3).some((word) => this.files.get(placeOf(word, folder))?.isDeleted === false)
    );
  }

  #addEffects(step: Step, event: CommandEvent, moment: Moment): void {
    const { words, folder, written, removed, classified } = step;
    const place = (path: string): string => placeOf(path, folder);
    if (!this.folders.has(folder)) remember(this.folders, folder, true);
    for (const path of removed) this.#touch(place(path), moment, true);
    for (const path of step.runs.length > 0 ? [] : written) this.#touch(place(path), moment, false);
    if (step.rewrites) this.#change({ ...moment, what: `${classified.tool} ${gitCall(words)?.verb ?? ''}`.trim() });
    this.usedOtherMachine ||= /^(ssh|scp|rsync|kubectl|(docker|podman) exec|gh api)\b/.test(
      words.slice(0, 2).join(' '),
    );
    if (step.stash) this.#stash(step.stash, moment);
    if (gitCall(words)?.verb === 'commit' && event.outcome === 'succeeded' && HOOK_RAN.test(event.output))
      this.lastUnread = moment;
    if (/^(log|show|status|rev-parse|ls-remote)$/.test(gitCall(words)?.verb ?? '') && step.runs.length === 0)
      this.lastGitLook = moment;
    if (step.onlyLooks) {
      this.#readLog(words, event);
      return;
    }
    for (const word of event.outcome === 'failed' ? [] : [...words.slice(1, 50), ...written])
      if (word.length < 300) remember(this.mentioned, posix.basename(word), true);
    if (FORMATTER.test(classified.tool) || words.some((word) => /^--(fix|write)$/.test(word))) this.lastTouch = moment;
    else if (
      step.runs.length === 0 &&
      event.outcome !== 'failed' &&
      mayMendOrRepeat(step) &&
      !this.#runsOwnScript(step)
    )
      this.lastUnread = moment;
  }

  /** A stash that comes back leaves the code as it was. */
  #stash(direction: 'away' | 'back', moment: Moment): void {
    const stashed = this.#stashed;
    this.#stashed = direction === 'away' ? { lastChange: this.lastChange, order: moment.order } : undefined;
    if (direction === 'back' && stashed?.order === this.lastChange?.order) this.lastChange = stashed?.lastChange;
    else this.#change({ ...moment, what: 'git stash' });
  }

  /** A run whose output went to a file gets its result when that file is shown. */
  #readLog(words: readonly string[], event: CommandEvent): void {
    for (const runs of this.#runs.values()) {
      const run = runs.at(-1);
      if (!run?.log || run.verdict !== 'none' || run.line === event.line || !words.includes(run.log)) continue;
      const proof = proofOf(inLog(run.kind), event, summarise(event.output));
      if (proof.verdict !== 'none') Object.assign(run, proof);
    }
  }
}
