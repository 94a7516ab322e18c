import { type Format, type Reading, type RecordPosition, readAll } from '../../transcripts/format.ts';
import { asNumber, asObject, asString, type Json, parseObject } from '../../transcripts/json.ts';
import { type Entry, recordsOf } from '../../transcripts/records.ts';
import { asSubagent, movedTo } from '../../transcripts/subagents.ts';
import { findRollout } from './rollouts.ts';

function* before(ordinal: number, entries: Iterable<Entry>): Generator<Entry> {
  for (const entry of entries) {
    if ((asNumber(entry.record.ordinal) ?? entry.line - 1) >= ordinal) return;
    yield entry;
  }
}

/** The other threads that a transcript refers to: the one it was forked from, and its subagents. */
export class Threads {
  /** Calls that start or await a subagent, by id. */
  private readonly calls = new Map<unknown, RecordPosition>();
  /** Whether a subagent's file is there, by its name, while a report is owed. */
  private readonly working = new Map<unknown, boolean>();
  private readonly reading: Reading;
  private readonly format: Format;

  constructor(reading: Reading, format: Format) {
    this.reading = reading;
    this.format = format;
  }

  /** A fork does not hold the earlier turns. They are emitted at the line that refers to them. */
  inherit(base: Json, line: number): void {
    const { emit, tally, subagents } = this.reading;
    const file = findRollout(this.reading.file, String(base.thread_id));
    if (file === undefined || !subagents.claim(file)) return;
    const reader = this.format.open({
      ...this.reading,
      file,
      emit: (event) => emit({ ...movedTo(line, event), isInherited: true }),
    });
    const end = asNumber(base.end_ordinal_exclusive) ?? Number.POSITIVE_INFINITY;
    readAll(before(end, recordsOf(file, tally, this.format.bulk)), reader, tally);
  }

  called(id: unknown, name: string, place: RecordPosition): void {
    if (/^(?:spawn_agent|wait_agent|wait)$/.test(name)) this.calls.set(id, place);
  }

  /** Older versions name a new thread, and pass on its report, only in a tool's output. */
  returned(id: unknown, text: string, place: RecordPosition): void {
    if (!this.calls.has(id)) return;
    const { agent_id: threadId, status } = parseObject(text) ?? {};
    if (typeof threadId === 'string') this.started(id, threadId, threadId, place);
    this.calls.delete(id);
    for (const [name, state] of Object.entries(asObject(status))) this.reached(name, state, place);
  }

  started(callId: unknown, threadId: string, name: string, place: RecordPosition): void {
    const { line } = this.calls.get(callId) ?? place;
    this.calls.delete(callId);
    const file = findRollout(this.reading.file, threadId);
    const emit = asSubagent(this.reading.emit, name, line);
    const isRecorded =
      file !== undefined && this.reading.subagents.follow({ ...this.reading, file, emit }, this.format);
    this.working.set(name, isRecorded);
    this.reading.emit({ kind: 'delegation', ...place, isRecorded });
  }

  reached(name: unknown, state: unknown, place: RecordPosition): void {
    const report = asString(asObject(state).completed);
    if (report !== undefined) this.reported(name, report, place);
  }

  reported(name: unknown, report: string, place: RecordPosition): void {
    const isRecorded = this.working.get(name);
    if (isRecorded === undefined) return;
    this.working.delete(name);
    this.reading.subagents.catchUp(place.time);
    this.reading.emit({ kind: 'delegation', ...place, isRecorded, report });
  }
}
