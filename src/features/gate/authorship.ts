import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { worktreeAround } from '../../platform/git/head-moves.ts';
import type { ToolUse } from '../../services/conversations/conversation.ts';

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
function changedAt(path: string): number {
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
