import { basename, dirname, join } from 'node:path';
import { namesIn, readPart } from '../../transcripts/files.ts';
import type { Format, Reader, Reading, RecordPosition } from '../../transcripts/format.ts';
import { asString, type Json, parseObject, textOf } from '../../transcripts/json.ts';
import { asSubagent } from '../../transcripts/subagents.ts';
import type { ToolResult } from './shell.ts';

interface Task {
  place: RecordPosition;
  agentId?: string;
  hasFile?: boolean;
  /** Reads the records that older versions nest in the parent's file. */
  nested?: Reader;
  isInBackground?: boolean;
}

const META_BYTES = 16 * 1024;

/** The folder with the subagents and large outputs of the session that `file` belongs to. */
export function sessionFolderOf(file: string): string {
  const folder = dirname(file);
  return basename(folder) === 'subagents' ? dirname(folder) : join(folder, basename(file, '.jsonl'));
}

export class Delegations {
  /** Those that have not returned, by the id of the call. */
  private readonly tasks = new Map<string, Task>();
  private agentsByCall: Map<unknown, string> | undefined;
  private readonly reading: Reading;
  private readonly format: Format;
  private readonly folder: string;

  constructor(reading: Reading, format: Format) {
    this.reading = reading;
    this.format = format;
    this.folder = join(sessionFolderOf(reading.file), 'subagents');
  }

  called(callId: string, place: RecordPosition): void {
    const task = { place };
    this.tasks.set(callId, task);
    this.follow(task, this.agentOf(callId));
  }

  /** Takes a subagent's record from the parent's file. False if no call is waiting for one. */
  nest(callId: string | undefined, agentId: string | undefined, record: Json): boolean {
    const task = this.tasks.get(callId ?? [...this.tasks.keys()].at(-1) ?? '');
    if (!task) return false;
    this.follow(task, agentId);
    if (task.hasFile) return true;
    task.nested ??= this.format.open(this.readingOf(task, this.reading.file));
    task.nested.take({ ...record, parent_tool_use_id: undefined }, task.place.line);
    return true;
  }

  returned(callId: string, { text, details, isError }: ToolResult, place: RecordPosition): void {
    const task = this.tasks.get(callId);
    if (!task) return;
    this.follow(task, asString(details.agentId) ?? /^agentId: ([\w-]+)/m.exec(text)?.[1]);
    task.isInBackground = details.isAsync === true || text.startsWith('Async agent launched');
    if (task.isInBackground) this.announce(task, undefined, place);
    else this.finish(callId, task, isError ? '' : textOf(details.content) || text, place);
  }

  reported(agentId: string, report: string, place: RecordPosition): void {
    for (const [callId, task] of this.tasks) {
      if (task.agentId === agentId) this.finish(callId, task, report, place);
    }
  }

  end(): void {
    for (const task of this.tasks.values()) {
      task.nested?.end();
      if (task.isInBackground) continue;
      this.reading.subagents.catchUp();
      this.announce(task, undefined, task.place);
    }
  }

  private finish(callId: string, task: Task, report: string, place: RecordPosition): void {
    this.tasks.delete(callId);
    task.nested?.end();
    this.reading.subagents.catchUp(place.time);
    this.announce(task, report, place);
  }

  private announce(task: Task, report: string | undefined, place: RecordPosition): void {
    this.reading.emit({ kind: 'delegation', ...place, isRecorded: Boolean(task.hasFile || task.nested), report });
  }

  private follow(task: Task, agentId: string | undefined): void {
    if (agentId === undefined || task.agentId !== undefined || task.nested) return;
    task.agentId = agentId;
    const name = `agent-${basename(agentId)}.jsonl`;
    // Older versions keep the file beside the session's own.
    task.hasFile = [this.folder, dirname(this.reading.file)].some((folder) =>
      this.reading.subagents.follow(this.readingOf(task, join(folder, name)), this.format),
    );
  }

  private readingOf({ agentId, place }: Task, file: string): Reading {
    return { ...this.reading, file, emit: asSubagent(this.reading.emit, agentId ?? 'subagent', place.line) };
  }

  private agentOf(callId: string): string | undefined {
    this.agentsByCall ??= new Map(
      namesIn(this.folder).flatMap((name): [unknown, string][] => {
        const agentId = /^agent-(.+)\.meta\.json$/.exec(name)?.[1];
        return agentId ? [[parseObject(readPart(join(this.folder, name), 0, META_BYTES))?.toolUseId, agentId]] : [];
      }),
    );
    return this.agentsByCall.get(callId);
  }
}
