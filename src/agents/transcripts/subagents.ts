import { isReadable } from './files.ts';
import type { Emit, Format, OtherFiles, Reader, Reading } from './format.ts';
import { asTime } from './json.ts';
import { type Entry, recordsOf } from './records.ts';
import type { TranscriptEvent } from './transcript.ts';

interface Cursor {
  entries: Generator<Entry>;
  next: IteratorResult<Entry>;
  reader: Reader;
  reading: Reading;
}

/** Lines of another file would mislead, so its events take the line that refers to it. */
export function movedTo(line: number, event: TranscriptEvent): TranscriptEvent {
  return event.kind === 'command' && event.startedAt ? { ...event, line, startedAt: line } : { ...event, line };
}

/** A subagent's prompts come from the agent, so they are no turns. */
export function asSubagent(emit: Emit, subagent: string, line: number): Emit {
  return (event) => {
    if (event.kind !== 'turn') emit({ subagent, ...movedTo(line, event) });
  };
}

/** Reads subagents' own files in step with the main one, since they may work while their parent goes on. */
export class Subagents implements OtherFiles {
  private readonly files: Set<string>;
  private readonly cursors = new Set<Cursor>();
  /** Cursors whose reader is at work, and may itself be the caller. */
  private readonly busy = new Set<Cursor>();

  constructor(mainFile: string) {
    this.files = new Set([mainFile]);
  }

  /** False if the file has been read before, so that files that refer to each other come to an end. */
  claim(file: string): boolean {
    const isNew = !this.files.has(file);
    this.files.add(file);
    return isNew;
  }

  /** Whether the file of `reading` is there. Following it again does nothing. */
  follow(reading: Reading, format: Format): boolean {
    if (!isReadable(reading.file)) return false;
    if (!this.claim(reading.file)) return true;
    const entries = recordsOf(reading.file, reading.tally, format.bulk);
    this.cursors.add({ entries, next: entries.next(), reader: format.open(reading), reading });
    return true;
  }

  /** Emits what subagents did up to `time`, oldest first. */
  catchUp(time = Number.POSITIVE_INFINITY): void {
    for (let cursor = this.earliest(time); cursor; cursor = this.earliest(time)) {
      const { next, reader, reading } = cursor;
      this.busy.add(cursor);
      if (next.done) {
        this.cursors.delete(cursor);
        reader.end();
      } else {
        if (!reader.take(next.value.record, next.value.line)) reading.tally.unknownRecords += 1;
        cursor.next = cursor.entries.next();
      }
      this.busy.delete(cursor);
    }
  }

  close(): void {
    for (const { entries } of this.cursors) entries.return(undefined);
  }

  private earliest(until: number): Cursor | undefined {
    let found: Cursor | undefined;
    let foundTime = until;
    for (const cursor of this.cursors) {
      const time = cursor.next.done ? 0 : (asTime(cursor.next.value.record.timestamp) ?? 0);
      if (time > foundTime || this.busy.has(cursor)) continue;
      found = cursor;
      foundTime = time;
    }
    return found;
  }
}
