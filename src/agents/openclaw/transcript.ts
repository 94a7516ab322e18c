import { BackgroundJobs, commandEvent, exited, NO_RESULT, type Result, type Started } from '../transcripts/commands.ts';
import { changed, editsOfPatch, folderFrom, pathFrom, written } from '../transcripts/edits.ts';
import type { Emit, Format, Reader, RecordPosition } from '../transcripts/format.ts';
import { asNumber, asObject, asObjects, asString, asTime, isObject, type Json, textOf } from '../transcripts/json.ts';
import { numberIn, wordSet } from '../transcripts/text.ts';
import { HARMLESS } from './harmless-tools.ts';
import { STAMP } from './stamp.ts';
import { findSessions, store } from './store.ts';

interface Call {
  name: string;
  input: Json;
  place: RecordPosition;
}

const BOOKKEEPING = wordSet(`
  model_change thinking_level_change custom custom_message compaction branch_summary label session_info leaf reset`);
const SHELLS = wordSet('exec bash');

/** Queued events and a channel's details come before the person's words. */
const PREAMBLE = /^(?:System(?: \(untrusted\))?: .*\n*|[^\n]*\(untrusted[^\n]*\):\n```json\n[\s\S]*?\n```\n*)+/;
const NOT_TYPED =
  /^(?:\[cron:|\[Readback\]|\[System Message\]|\[Subagent (?:Context|Task)\]|\[Queued announce|\[OpenClaw heartbeat|\[Inter-session|Read HEARTBEAT\.md|Pre-compaction memory flush|A new session was started|A scheduled reminder has been|An async command you ran|OpenClaw runtime context|<<<BEGIN_OPENCLAW_INTERNAL)/;
const SILENCE = /(?:^|\s)(?:NO_REPLY|HEARTBEAT_OK)\s*$/;
const STATUS_LINE = /\s*\(?(?:Command|Process) exited with code (-?\d+)[.)]?\s*$/;

function isRunLog(record: Json): boolean {
  return 'jobId' in record && 'action' in record;
}

export const transcripts: Format = {
  store,
  findSessions,
  filesReadIn: ({ message }) =>
    asObjects(asObject(message).content).flatMap(({ type, name, arguments: input }) =>
      type === 'toolCall' && name === 'read' ? [asString(asObject(input).path)] : [],
    ),
  recognises: (record) =>
    (record.type === 'session' && 'id' in record) ||
    (record.type === 'message' && isObject(record.message)) ||
    isRunLog(record),
  open: ({ emit }) => new OpenClawReader(emit),
};

/** `isError` is false for a command that failed, so only the exit code counts. */
function shellResult(message: Json): Result {
  const text = textOf(message.content);
  const details = asObject(message.details);
  const output = asString(details.aggregated) ?? text.replace(STATUS_LINE, '');
  if (details.status === 'running') return { outcome: 'running', output: asString(details.aggregated) ?? '' };
  if (details.exitSignal || details.timedOut) return { outcome: 'unknown', output };
  const error = asString(details.error) ?? text;
  const exitCode = asNumber(details.exitCode) ?? numberIn(error, STATUS_LINE);
  const hasFailed = message.isError || details.status === 'error';
  const isRefused =
    String(details.status).startsWith('approval-') || (hasFailed && /^.*(?:denied|blocked|not allowed)/i.test(error));
  return exitCode === undefined && isRefused ? { outcome: 'not-run', output } : exited(exitCode, output);
}

class OpenClawReader implements Reader {
  cwd: string | undefined;
  private readonly calls = new Map<unknown, Call>();
  private readonly jobs: BackgroundJobs;
  private readonly emit: Emit;
  private lastSaid = '';

  constructor(emit: Emit) {
    this.emit = emit;
    this.jobs = new BackgroundJobs(emit);
  }

  take(record: Json, line: number): boolean {
    const place = { line, time: asTime(record.timestamp ?? record.ts) };
    const message = asObject(record.message);
    if (record.type === 'session') this.cwd ??= asString(record.cwd);
    // A scheduled job's log holds only the last words of each run.
    else if (isRunLog(record)) this.said(asString(record.summary) ?? '', place);
    else if (record.type !== 'message') return BOOKKEEPING.has(record.type);
    else if (message.role === 'user') this.prompted(message, place);
    else if (message.role === 'assistant') this.answered(message, place);
    else if (message.role === 'toolResult') this.returned(message, place);
    else return false;
    return true;
  }

  end(): void {
    for (const call of this.calls.values()) {
      if (SHELLS.has(call.name)) this.emit(commandEvent(this.startOf(call), NO_RESULT, call.place));
    }
  }

  private prompted(message: Json, place: RecordPosition): void {
    const origin = asObject(message.provenance).kind ?? 'external_user';
    const text = textOf(message.content).replace(STAMP, '').replace(PREAMBLE, '').replace(STAMP, '').trim();
    if (origin === 'external_user' && text !== '' && !NOT_TYPED.test(text)) this.emit({ kind: 'turn', ...place, text });
  }

  private answered(message: Json, place: RecordPosition): void {
    // The gateway writes a delivered message into the session once more.
    if (message.model === 'delivery-mirror' && textOf(message.content).trim() === this.lastSaid) return;
    this.said(textOf(message.content), place);
    for (const block of asObjects(message.content)) {
      if (block.type !== 'toolCall' || HARMLESS.has(block.name)) continue;
      this.calls.set(block.id, { name: String(block.name), input: asObject(block.arguments), place });
    }
  }

  private said(whole: string, place: RecordPosition): void {
    const text = whole.replace(SILENCE, '').trim();
    if (text === '') return;
    this.lastSaid = text;
    this.emit({ kind: 'message', ...place, text });
  }

  private returned(message: Json, place: RecordPosition): void {
    const call = this.calls.get(message.toolCallId);
    if (!call) return;
    this.calls.delete(message.toolCallId);
    const details = asObject(message.details);
    if (SHELLS.has(call.name)) {
      const result = shellResult(message);
      const started = { ...this.startOf(call), ...(typeof details.cwd === 'string' && { cwd: details.cwd }) };
      if (result.outcome === 'running') this.jobs.start(String(details.sessionId), started, result.output, place);
      else this.emit(commandEvent(started, result, place));
    } else if (call.name === 'process') this.polled(call.input, shellResult(message), place);
    else if (!message.isError && details.status !== 'error') this.used(call, place);
  }

  private polled(input: Json, result: Result, place: RecordPosition): void {
    const id = String(input.sessionId);
    if (input.action === 'kill') this.jobs.update(id, NO_RESULT, place);
    else if (result.outcome === 'running' || result.exitCode !== undefined) this.jobs.update(id, result, place);
  }

  private used({ name, input }: Call, place: RecordPosition): void {
    const path = pathFrom(this.cwd, asString(input.path ?? input.file_path) ?? '');
    if (name === 'write') this.emit(written(path, input.content, place));
    else if (name === 'edit') {
      for (const edit of asObjects(input.edits ?? [input])) {
        this.emit(changed(path, edit.oldText ?? edit.old_string, edit.newText ?? edit.new_string, place));
      }
    } else if (name === 'apply_patch') editsOfPatch(asString(input.input) ?? '', this.cwd, place).forEach(this.emit);
    else if (name === 'sessions_spawn') this.emit({ kind: 'delegation', ...place, isRecorded: false });
    else this.emit({ kind: 'tool', ...place, name });
  }

  private startOf({ input, place }: Call): Started {
    const cwd = folderFrom(this.cwd, input.workdir);
    return { command: asString(input.command) ?? '', cwd, line: place.line };
  }
}
