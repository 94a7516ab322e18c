import { appendFileSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shorten } from '../../core/words.ts';
import type { Project } from '../../services/project.ts';
import { type LiveEvent, runFolder } from './pinned.ts';

const MOST_BYTES = 2 * 1024 * 1024;
const LONGEST_TEXT = 500;

export type LoggedEvent = LiveEvent & { time: string };

const fileOf = (project: Project, id: string): string => join(runFolder(project, id), 'live-1.jsonl');

/** Lets another process, such as the browser view, follow a run. It is a notice, and may be lost. */
export function liveLog(project: Project, id: string): (event: LiveEvent) => void {
  const file = fileOf(project, id);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  let bytes = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  return ({ kind, text }) => {
    if (bytes > MOST_BYTES && kind === 'notice') return;
    const line = `${JSON.stringify({ time: new Date().toISOString(), kind, text: shorten(text, LONGEST_TEXT) })}\n`;
    bytes += line.length;
    appendFileSync(file, line);
  };
}

/** The last few, oldest first. */
export function readLiveLog(project: Project, id: string, most: number): LoggedEvent[] {
  try {
    return readFileSync(fileOf(project, id), 'utf8')
      .split('\n')
      .slice(-most - 1, -1)
      .map((line) => JSON.parse(line));
  } catch {
    return [];
  }
}
