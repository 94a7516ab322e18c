import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { worktreeAround } from '../../platform/git/head-moves.ts';
import type { ToolUse } from './conversation.ts';

/** `unsure` is the agent's, or partly or wholly someone else's. Such a file is judged, but never a reason to refuse. */
export type Author = 'agent' | 'unsure' | 'other';

/** File times come from a coarser clock than `Date.now()`. */
const CLOCK_SLACK_MS = 20;
/** A formatter may follow an edit, from another hook or an editor. */
const FORMATTER_MS = 5000;

interface Call {
  use: ToolUse;
  from: number;
  /** Absent for a call that was denied, was interrupted, or is still being polled. */
  to?: number;
}

function realPath(path: string): string {
  return existsSync(dirname(path)) ? join(realpathSync(dirname(path)), basename(path)) : path;
}

/** When a file was last written, or for one that is gone, the folder that lost it. */
export function changedAt(path: string): number {
  return lstatSync(path, { throwIfNoEntry: false })?.ctimeMs ?? changedAt(dirname(path));
}

/** One agent gives calls no id, so there an end belongs to the latest start. */
function callsIn(tools: readonly ToolUse[]): Call[] {
  const calls: Call[] = [];
  const open = new Map<string | undefined, Call>();
  for (const use of tools) {
    const started = use.moment === 'after-tool' ? open.get(use.toolId) : undefined;
    const call = started ?? {
      use,
      from: (use.moment === 'after-tool' ? (calls.at(-1)?.to ?? 0) : use.time) - CLOCK_SLACK_MS,
    };
    if (!started) calls.push(call);
    if (use.moment === 'before-tool') open.set(use.toolId, call);
    else {
      call.to = use.time;
      open.delete(use.toolId);
    }
  }
  return calls;
}

/** Tells the agent's files from those that a person or another agent saved during the same turn. */
export function authorshipOf(tools: readonly ToolUse[], others: ToolUse[][]): (absolutePath: string) => Author {
  const [ownPart, theirs] = [byOwnTools(callsIn(tools)), others.flatMap(callsIn)];
  const names = ({ use }: Call, path: string): boolean => use.paths?.some((each) => realPath(each) === path) ?? false;
  const edited = new Set(tools.flatMap(({ paths }) => paths ?? []).map(realPath));
  return (path) => {
    const author = ownPart(path);
    if (author === 'other' || theirs.length === 0) return author;
    const time = changedAt(path);
    const isDuring = ({ from, to = from + FORMATTER_MS }: Call): boolean => time >= from && time <= to;
    const edits = theirs.filter((call) => names(call, path));
    if (edits.length > 0) return edits.some(isDuring) && !edited.has(path) ? 'other' : 'unsure';
    const root = worktreeAround(path);
    const isRival = (call: Call): boolean => !call.use.paths && isDuring(call) && worktreeAround(call.use.cwd) === root;
    return !edited.has(path) && theirs.some(isRival) ? 'unsure' : author;
  };
}

/** What a conversation's calls show about who changed a file, and when. */
export class CallHistory {
  readonly #calls: Call[];
  readonly #sightings = new Map<string, number[]>();

  constructor(tools: readonly ToolUse[]) {
    this.#calls = callsIn(tools);
    for (const [path, time] of tools.flatMap(({ named }) => Object.entries(named ?? {})))
      this.#sightings.set(path, [...(this.#sightings.get(path) ?? []), time]);
  }

  hasNamed(path: string): boolean {
    return this.#sightings.has(path);
  }

  /** Whether a call of the agent's own was at work on the file at that time. */
  wasAtWork(path: string, time: number): boolean {
    return this.#calls.some(
      ({ use, from, to = 0 }) =>
        time >= from && time <= to && !use.unpacksWork && (use.paths?.some((each) => realPath(each) === path) ?? true),
    );
  }

  /** The same for a command, which includes one that went on in the background. */
  mayHaveRunAt(time: number): boolean {
    const isAtWork = ({ use, from, to = Infinity }: Call): boolean => time >= from && (time <= to || use.goesOn);
    return this.#calls.some((call) => !call.use.paths && isAtWork(call));
  }

  /** For a file that is gone, by the last change of its folder, which moves on with every later file in it. */
  mayHaveRemovedBy(time: number): boolean {
    const isDuring = ({ from, to = 0 }: Call): boolean => time >= from && time <= to;
    const hasRunBefore = this.#calls.some(({ use, from }) => !use.paths && from <= time);
    return this.mayHaveRunAt(time) || (hasRunBefore && this.#calls.some(isDuring));
  }

  /** Whether the change at `latest`, and every one that a call has seen after `since`, was the agent's own. */
  isOnlyAuthor(path: string, latest: number, since: number): boolean {
    const times = [...(this.#sightings.get(path) ?? []), latest];
    return times.every((time) => time < since || this.wasAtWork(path, time));
  }

  /** A file that the person has let the agent replace is the agent's from then on. */
  hasMade(path: string, born: number, latest: number): boolean {
    const approved = this.#calls.findLast(({ use }) => use.approvedPaths?.includes(path))?.from;
    if (approved !== undefined && latest >= approved) return this.isOnlyAuthor(path, latest, approved);
    return this.wasAtWork(path, born) && this.isOnlyAuthor(path, latest, 0);
  }
}

function byOwnTools(calls: readonly Call[]): (absolutePath: string) => Author {
  const commands = calls.filter(({ use }) => !use.paths);
  const editedAt = new Map(
    calls.flatMap(({ use, to }) => (to ? (use.paths ?? []).map((path) => [realPath(path), to] as const) : [])),
  );
  return (path) => {
    const time = changedAt(path);
    const isDuring = ({ from, to }: Call): boolean => to !== undefined && time >= from && time <= to;
    const edited = editedAt.get(path);
    if (commands.some(isDuring) || (edited !== undefined && time <= edited + FORMATTER_MS)) return 'agent';
    // A folder's time moves on with every later file in it.
    const isGone = !lstatSync(path, { throwIfNoEntry: false });
    if (isGone && calls.some(isDuring) && commands.some(({ from }) => from <= time)) return 'agent';
    const mayStillRun = commands.some(({ use, from, to }) => time >= from && (use.goesOn || to === undefined));
    return edited !== undefined || mayStillRun ? 'unsure' : 'other';
  };
}
