import { REFUSAL_PREFIX } from '../hook-events.ts';
import { commandEvent, exited, NO_RESULT, type Result } from '../transcripts/commands.ts';
import { sessionsInDatabase } from '../transcripts/database.ts';
import { changed, editsOfPatch, folderFrom, pathFrom, written } from '../transcripts/edits.ts';
import type { Emit, Format, Reader, RecordPosition } from '../transcripts/format.ts';
import { asNumber, asObject, asObjects, asString, isObject, type Json } from '../transcripts/json.ts';
import type { Tally } from '../transcripts/records.ts';
import { asSubagent } from '../transcripts/subagents.ts';
import { tagged, withoutTags, wordSet } from '../transcripts/text.ts';
import { ADDED_TAG } from './added-tag.ts';
import { databaseFile } from './database-file.ts';
import { HARMLESS } from './harmless-tools.ts';
import { store } from './store.ts';

const BOOKKEEPING = wordSet('reasoning step-start step-finish snapshot patch file agent compaction subtask retry');

/** Its database, or the output of `opencode export`. Each part of a message is a record, together with the message's own fields. */
export const transcripts: Format = {
  store,
  findSessions: (_, roots, env) => sessionsInDatabase(databaseFile(env), store, roots),
  filesReadIn: ({ tool, state }) => (tool === 'read' ? [asString(asObject(asObject(state).input).filePath)] : []),
  documentStart: /^(?:Exporting session: |\{"info": ?\{)/,
  unfold: ({ info, messages }, lineOf) => {
    if (!isObject(info) || !Array.isArray(messages)) return undefined;
    const parts = asObjects(messages).flatMap((message, index) =>
      asObjects(message.parts).map((part, partIndex) => ({
        record: { ...part, message: message.info },
        line: lineOf('messages', index, 'parts', partIndex, 'text'),
      })),
    );
    return [{ record: { session: info }, line: 1 }, ...parts];
  },
  open: ({ emit, tally }) => new OpenCodeReader(emit, tally),
};

function shellResult(state: Json): Result {
  const error = asString(state.error);
  if (error !== undefined) return { outcome: /abort|interrupt/i.test(error) ? 'unknown' : 'not-run', output: error };
  if (state.status !== 'completed') return NO_RESULT;
  const output = asString(state.output) ?? '';
  const result = exited(
    asNumber(asObject(state.metadata).exit),
    withoutTags(output, ['bash_metadata', 'shell_metadata', ADDED_TAG]),
  );
  return /\.\.\.\d+ (?:lines|bytes) truncated\.\.\.\n\nThe tool call/.test(output)
    ? { ...result, isEndMissing: true }
    : result;
}

class OpenCodeReader implements Reader {
  cwd: string | undefined;
  private readonly emit: Emit;
  private readonly tally: Tally;
  private isSubagent = false;

  constructor(emit: Emit, tally: Tally) {
    this.tally = tally;
    this.emit = emit;
  }

  take(part: Json, line: number): boolean {
    if (isObject(part.session)) {
      this.cwd = asString(part.session.directory);
      this.isSubagent = Boolean(part.session.parentID);
      return true;
    }
    const message = asObject(part.message);
    const { end, start } = asObject(asObject(part.state).time ?? part.time);
    const place = { line, time: asNumber(end ?? start ?? asObject(message.time).created) };
    if (part.type === 'text') this.said(part, message, place);
    else if (part.type === 'tool') this.used(part, asString(asObject(message.path).cwd) ?? this.cwd, place);
    else return BOOKKEEPING.has(part.type);
    return true;
  }

  end(): void {}

  private said(part: Json, message: Json, place: RecordPosition): void {
    const text = asString(part.text)?.trim();
    if (!text || part.synthetic || part.ignored || message.summary === true) return;
    if (message.role === 'assistant') this.emit({ kind: 'message', ...place, text });
    else if (message.role === 'user' && !this.isSubagent && !text.startsWith(REFUSAL_PREFIX))
      this.emit({ kind: 'turn', ...place, text });
  }

  private used(part: Json, cwd: string | undefined, place: RecordPosition): void {
    const name = String(part.tool);
    const state = asObject(part.state);
    const input = asObject(state.input);
    const feedback = /^(?:Error: )?The user rejected .*? feedback: ([\s\S]+)/.exec(asString(state.error) ?? '')?.[1];
    if (name === 'bash') {
      const started = { command: asString(input.command) ?? '', cwd: folderFrom(cwd, input.workdir), ...place };
      this.emit(commandEvent(started, shellResult(state), place));
    } else if (name === 'task') {
      const text = asString(state.output ?? state.error);
      const isRecorded = this.followed(asObject(part.delegated), place);
      this.emit({
        kind: 'delegation',
        ...place,
        isRecorded,
        report: text && (tagged(text, 'task_result') ?? text),
      });
    } else if (state.status === 'completed' && !HARMLESS.has(name)) this.edited(name, input, cwd, place);
    if (feedback) this.emit({ kind: 'turn', ...place, text: feedback });
  }

  private followed({ id, records }: Json, { line }: RecordPosition): boolean {
    if (!Array.isArray(records)) return false;
    const reader = new OpenCodeReader(asSubagent(this.emit, String(id), line), this.tally);
    this.tally.records += records.length;
    for (const record of records) if (!isObject(record) || !reader.take(record, line)) this.tally.unknownRecords += 1;
    return true;
  }

  private edited(name: string, input: Json, cwd: string | undefined, place: RecordPosition): void {
    const path = pathFrom(cwd, asString(input.filePath) ?? '');
    if (name === 'write') this.emit(written(path, input.content, place));
    else if (name === 'edit' || name === 'multiedit') {
      for (const edit of asObjects(input.edits ?? [input]))
        this.emit(changed(path, edit.oldString, edit.newString, place));
    } else if (typeof input.patchText === 'string') editsOfPatch(input.patchText, cwd, place).forEach(this.emit);
    else this.emit({ kind: 'tool', ...place, name });
  }
}
