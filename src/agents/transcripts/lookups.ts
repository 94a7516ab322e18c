import { resolve } from 'node:path';
import { AGENTS } from '../list.ts';
import { asTime, type Json } from './json.ts';
import { recordsIn } from './session-files.ts';
import { isWritten, readStored } from './stored.ts';

// Single questions that a hook has for the transcript of a conversation which is under way.

/** Hooks do not tell: one agent announces a compaction before every turn, made or not, and another only at the next. */
export function isCompactedSince(file: string | undefined, time: number): boolean {
  for (const record of recordsIn(file)) {
    const isCompaction = AGENTS.some(({ transcripts }) => transcripts.isCompaction?.(record));
    if (isCompaction && (asTime(record.timestamp) ?? Infinity) >= time) return true;
  }
  return false;
}

/** Undefined unless the transcript ends in this very prompt. */
export function isRecordedAsTyped(file: string | undefined, prompt: string): boolean | undefined {
  let isTyped: boolean | undefined;
  for (const record of recordsIn(file))
    for (const { transcripts } of AGENTS) {
      const found = transcripts.asPrompt?.(record);
      if (found) isTyped = found !== 'answer' && found.text.trim() === prompt.trim() ? found.isTyped : undefined;
    }
  return isTyped;
}

/** The absolute paths that the agent's reading tools were given. */
export function filesRead(file: string | undefined, cwd: string): string[] {
  const paths = new Set<string>();
  const note = (record: Json): void => {
    for (const path of AGENTS.flatMap(({ transcripts }) => transcripts.filesReadIn?.(record) ?? []))
      if (path) paths.add(resolve(cwd, path));
  };
  if (file === undefined || !isWritten(file)) return [];
  readStored(file, { records: 0, unknownRecords: 0 }, ({ entries }) => {
    for (const { record } of entries) note(record);
  });
  for (const record of recordsIn(file)) note(record);
  return [...paths];
}
