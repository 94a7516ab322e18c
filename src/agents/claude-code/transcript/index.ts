import { commandEvent } from '../../transcripts/commands.ts';
import type { Format, Reader, Reading, RecordPosition } from '../../transcripts/format.ts';
import {
  asObject,
  asObjects,
  asString,
  asTime,
  isObject,
  type Json,
  textOf,
  textParts,
} from '../../transcripts/json.ts';
import { tagged, wordSet } from '../../transcripts/text.ts';
import { Delegations, sessionFolderOf } from './delegations.ts';
import { isInjected, PromptQueue, typedText, wordsOfRejection } from './prompts.ts';
import { findSessions } from './sessions.ts';
import { Tools } from './tools.ts';

const BOOKKEEPING = wordSet(`
  system summary result rate_limit_event stream_event api-request api-request-shape api-request-blob api-request-route
  call-started last-prompt cost-state atis-latch tools-used mode permission-mode custom-title ai-title tag pr-link
  agent-name agent-color agent-setting worktree-state file-history-snapshot file-history-delta attribution-snapshot
  content-replacement`);

const NOTICE = /^\s*(?:<system-reminder>[^<]*)?<(?:task|bash|agent)-notification>/;

export const transcripts: Format = {
  findSessions,
  isCompaction: ({ subtype }) => subtype === 'compact_boundary',
  asPrompt(record) {
    if (record.type === 'assistant') return 'answer';
    const text = record.type === 'user' ? textParts(asObject(record.message).content).join('\n') : '';
    return text ? { text, isTyped: !isInjected(record) } : undefined;
  },
  filesReadIn: ({ message, attachment }) => [
    asString(asObject(attachment).filename),
    ...asObjects(asObject(message).content).map(({ name, input }) =>
      name === 'Read' ? asString(asObject(input).file_path) : undefined,
    ),
  ],
  recognises: (record) =>
    ((record.type === 'user' || record.type === 'assistant') && isObject(record.message)) ||
    (typeof record.type === 'string' && ('sessionId' in record || 'leafUuid' in record || 'snapshot' in record)),
  // Neither pattern can match inside a string or below the record's own `data`.
  bulk: /^\{"type":"(?:api-request[a-z-]*|file-history-snapshot)"|^\{[^{]*"type":"progress","data":\{"type":"(?:bash|hook)_progress"/,
  open: (reading) => new ClaudeCodeReader(reading),
};

class ClaudeCodeReader implements Reader {
  cwd: string | undefined;
  /** A resumed session may write earlier records again. */
  private readonly seen = new Set<unknown>();
  private readonly queue = new PromptQueue();
  private readonly reading: Reading;
  private readonly delegations: Delegations;
  private readonly tools: Tools;
  private ownCommand: string | undefined;
  private isMainChain = false;

  constructor(reading: Reading) {
    this.reading = reading;
    this.delegations = new Delegations(reading, transcripts);
    this.tools = new Tools(reading.emit, this.delegations, sessionFolderOf(reading.file));
  }

  take(record: Json, line: number): boolean {
    this.cwd ??= asString(record.cwd);
    if (BOOKKEEPING.has(record.type)) return true;
    if (record.uuid !== undefined && this.seen.has(record.uuid)) return true;
    this.seen.add(record.uuid);
    if (this.isNested(record)) return true;
    const place: RecordPosition = { line, time: asTime(record.timestamp) };
    // A fork starts with a copy of the session that it left.
    if (record.forkedFrom || (record.requestSessionId ?? record.sessionId) !== record.sessionId)
      place.isInherited = true;
    if (place.time !== undefined) this.reading.subagents.catchUp(place.time);
    if (record.type === 'assistant') this.assistant(record, place);
    else if (record.type === 'user') this.user(record, place);
    else if (record.type === 'attachment') this.attachment(asObject(record.attachment), place);
    else if (record.type === 'queue-operation') this.queue.take(record, place);
    else return record.type === 'progress';
    return true;
  }

  end(): void {
    this.deliverQueued();
    this.tools.abandon();
    this.delegations.end();
  }

  private isNested(record: Json): boolean {
    const data = asObject(record.data);
    if (data.type === 'agent_progress') {
      const inner = { cwd: record.cwd, timestamp: record.timestamp, ...asObject(data.message) };
      return this.delegations.nest(asString(record.parentToolUseID), asString(data.agentId), inner);
    }
    const callId = asString(record.parent_tool_use_id);
    if (callId !== undefined) return this.delegations.nest(callId, callId, record);
    // In a subagent's own file every record is a sidechain.
    if (record.isSidechain === false) this.isMainChain = true;
    if (!record.isSidechain || !this.isMainChain) return false;
    this.delegations.nest(undefined, asString(record.agentId), record);
    return true;
  }

  private assistant(record: Json, place: RecordPosition): void {
    this.deliverQueued();
    const { model, content } = asObject(record.message);
    if (model === '<synthetic>' || record.isApiErrorMessage) return;
    const text = textOf(content);
    if (text.trim() !== '') this.reading.emit({ kind: 'message', ...place, text });
    for (const block of asObjects(content)) {
      if (block.type === 'tool_use') this.tools.called(block, asString(record.cwd) ?? this.cwd, place);
    }
  }

  private user(record: Json, place: RecordPosition): void {
    const { content } = asObject(record.message);
    const results = asObjects(content).filter((block) => block.type === 'tool_result');
    const details = asObject(results.length === 1 && (record.toolUseResult ?? record.tool_use_result));
    for (const block of results) {
      const result = { text: textOf(block.content), isError: block.is_error === true, details, record };
      this.tools.returned(block.tool_use_id, result, place);
      if (result.isError && !record.isSidechain) this.turn(wordsOfRejection(result.text), place);
    }
    const text = textOf(content);
    if (text === '') return;
    this.queue.recordedElsewhere(text);
    if (/^<bash-(?:input|stdout)>/.test(text)) this.ranByPerson(text, asString(record.cwd), place);
    else this.prompted(content, isInjected(record) || record.isSidechain === true, place);
  }

  private attachment(attachment: Json, place: RecordPosition): void {
    if (attachment.type !== 'queued_command') return;
    this.queue.recordedElsewhere(textOf(attachment.prompt));
    const isPrompt = (attachment.commandMode ?? 'prompt') === 'prompt';
    this.prompted(attachment.prompt, !isPrompt || isInjected(attachment), place);
  }

  private deliverQueued(): void {
    for (const { text, place } of this.queue.delivered()) this.prompted(text, text.startsWith('{"task_id"'), place);
  }

  private prompted(content: unknown, isFromProgram: boolean, place: RecordPosition): void {
    const text = textOf(content);
    if (NOTICE.test(text)) this.tools.noticed(text, place);
    else if (!isFromProgram) {
      const typed = typedText(content);
      if (typed !== '') this.tools.abandon();
      this.turn(typed, place);
    }
  }

  /** The person's own `!command` has its output recorded, but no status. */
  private ranByPerson(text: string, cwd: string | undefined, place: RecordPosition): void {
    const command = this.ownCommand;
    this.ownCommand = text.startsWith('<bash-input>') ? tagged(text, 'bash-input') : undefined;
    if (command === undefined || this.ownCommand !== undefined) return;
    const output = `${tagged(text, 'bash-stdout') ?? ''}\n${tagged(text, 'bash-stderr') ?? ''}`.trim();
    this.reading.emit(commandEvent({ command, cwd, line: place.line }, { outcome: 'unknown', output }, place));
  }

  private turn(text: string | undefined, place: RecordPosition): void {
    if (text) this.reading.emit({ kind: 'turn', ...place, text });
  }
}
