import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { ToolUse } from '../../adapters/agents/conversation.ts';

/** File times come from a coarser clock than `Date.now()`. */
const CLOCK_SLACK_MS = 20;

function realPath(path: string): string {
  return existsSync(dirname(path)) ? join(realpathSync(dirname(path)), basename(path)) : path;
}

/** When a file was last written, or for one that is gone, the folder that lost it. */
function changedAt(path: string): number {
  return lstatSync(path, { throwIfNoEntry: false })?.ctimeMs ?? changedAt(dirname(path));
}

/** The stretches of time in which a command, or a tool that names no file, was at work. */
function busyTimes(tools: readonly ToolUse[]): [from: number, to: number][] {
  return tools.flatMap((use, index): [number, number][] => {
    if (use.moment !== 'before-tool' || use.paths) return [];
    const end = tools.find(
      (later, at) => at > index && later.moment === 'after-tool' && later.toolId === use.toolId && !later.paths,
    );
    // With no end on record it went to the background, or is still being polled.
    return [[use.time - CLOCK_SLACK_MS, use.goesOn || !end ? Number.POSITIVE_INFINITY : end.time]];
  });
}

/** Tells the agent's files from those that a person or another agent saved during the same turn. */
export function writtenBy(tools: readonly ToolUse[]): (absolutePath: string) => boolean {
  const named = new Set(tools.flatMap(({ paths }) => paths ?? []).map(realPath));
  const times = busyTimes(tools);
  return (path) => {
    if (named.has(path)) return true;
    const time = changedAt(path);
    // A folder's time moves on with every later file in it.
    const isGone = !lstatSync(path, { throwIfNoEntry: false });
    return times.some(([from, to]) => time >= from && (isGone || time <= to));
  };
}
