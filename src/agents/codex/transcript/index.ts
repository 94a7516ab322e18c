import type { Emit, Format, Reader, Reading, RecordPosition } from '../../transcripts/format.ts';
import {
  asNumber,
  asObject,
  asObjects,
  asString,
  asTime,
  isObject,
  type Json,
  parseObject,
  textOf,
} from '../../transcripts/json.ts';
import { tagged, wordSet } from '../../transcripts/text.ts';
import { Conversation } from './conversation.ts';
import { findSessions, folderOf } from './rollouts.ts';
import { Threads } from './threads.ts';
import { Tools } from './tools.ts';

const BOOKKEEPING = wordSet(`
  world_state token_usage_record inter_agent_communication_metadata
  reasoning additional_tools web_search_call tool_search_call tool_search_output image_generation_call ghost_snapshot
  compaction compaction_summary token_count task_started turn_started turn_complete turn_aborted
  agent_reasoning agent_reasoning_raw_content thread_settings_applied thread_name_updated thread_rolled_back
  context_compacted entered_review_mode exited_review_mode item_started exec_command_begin patch_apply_begin
  mcp_tool_call_end web_search_end view_image_tool_call error warning undo_completed collab_agent_spawn_end
  collab_agent_interaction_end collab_waiting_end collab_close_end
  Reasoning Plan HookPrompt ContextCompaction CollabAgentToolCall WebSearch ImageView`);

export const transcripts: Format = {
  findSessions,
  isCompaction: ({ type }) => type === 'compacted',
  documentStart: /^\{"session": ?\{/,
  recognises: (record) =>
    (/^(?:session_meta|response_item|event_msg|turn_context)$/.test(String(record.type)) && isObject(record.payload)) ||
    isOldHeader(record),
  bulk: /^\{[^{]*"type":"(?:(?:world_state|token_usage_record)"|(?:response_item|event_msg)","payload":\{"type":"(?:reasoning|agent_reasoning|token_count|additional_tools)")/,
  unfold: (document, lineOf) =>
    isObject(document.session) && Array.isArray(document.items)
      ? asObjects(document.items).map((record, index) => ({
          record,
          line: lineOf('items', index, 'content', 0, 'text'),
        }))
      : undefined,
  open: (reading) => new CodexReader(reading),
};

/** Before records had an envelope, a file held this header, `state` records and bare items. */
function isOldHeader(record: Json): boolean {
  return record.record_type === 'state' || (!record.type && 'id' in record && 'instructions' in record);
}

class CodexReader implements Reader {
  cwd: string | undefined;
  private readonly reading: Reading;
  private readonly emit: Emit;
  private readonly conversation: Conversation;
  private readonly tools: Tools;
  private readonly threads: Threads;
  private meta: Json | undefined;

  constructor(reading: Reading) {
    this.reading = reading;
    this.conversation = new Conversation((event) => {
      if (event.kind === 'turn') this.tools.abandon();
      if (event.kind !== 'turn' || !asObject(this.meta?.source).subagent) reading.emit(event);
    });
    this.emit = (event) => {
      this.conversation.flush();
      reading.emit(event);
    };
    this.tools = new Tools(this.emit);
    this.threads = new Threads({ ...reading, emit: this.emit }, transcripts);
  }

  take(record: Json, line: number): boolean {
    // A subagent's file starts with a copy of its parent's history.
    if ((asNumber(record.ordinal) ?? line - 1) < (asNumber(this.meta?.subagent_history_start_ordinal) ?? 0))
      return true;
    const place = { line, time: asTime(record.timestamp) };
    if (place.time !== undefined) this.reading.subagents.catchUp(place.time);
    const payload = asObject(record.payload);
    switch (record.type) {
      case 'response_item':
        return this.item(payload, place);
      case 'event_msg':
        return this.event(payload.type === 'item_completed' ? asObject(payload.item) : payload, place);
      case 'session_meta':
        if (this.meta) return true;
        this.meta = payload;
        this.movedTo(payload.cwd);
        if (isObject(payload.history_base) && !asObject(payload.source).subagent) {
          this.threads.inherit(payload.history_base, line);
        }
        return true;
      case 'compacted':
        this.conversation.compacted();
        return true;
      case 'turn_context':
        this.movedTo(payload.cwd);
        return true;
      default:
        return isOldHeader(record) || this.item(record, place);
    }
  }

  end(): void {
    this.conversation.flush();
    this.tools.abandon();
  }

  private movedTo(folder: unknown): void {
    this.tools.cwd = folderOf(folder) ?? this.tools.cwd;
    this.cwd ??= this.tools.cwd;
  }

  private item(item: Json, place: RecordPosition): boolean {
    const id = item.call_id ?? item.id;
    switch (item.type) {
      case 'message':
        if (item.role === 'assistant') this.conversation.message(textOf(item.content), true, place);
        else if (item.role === 'user') this.userItem(item, place);
        return true;
      case 'function_call':
      case 'custom_tool_call':
      case 'local_shell_call': {
        const name = asString(item.name) ?? 'local_shell';
        const input = parseObject(asString(item.arguments) ?? '{}');
        this.conversation.flush();
        this.threads.called(id, name, place);
        this.tools.called(id, name, { input: item.input, ...asObject(item.action), ...input }, place);
        return true;
      }
      case 'function_call_output':
      case 'custom_tool_call_output':
      case 'local_shell_call_output': {
        const text = textOf(asObject(item.output).content ?? item.output);
        this.threads.returned(id, text, place);
        this.tools.returned(id, text, place);
        return true;
      }
      case 'agent_message': {
        const report = /^Message Type: FINAL_ANSWER\n[\s\S]*?\nPayload:\n([\s\S]*)/.exec(textOf(item.content))?.[1];
        if (report !== undefined) this.threads.reported(item.author, report, place);
        return true;
      }
      default:
        return BOOKKEEPING.has(item.type);
    }
  }

  private userItem(item: Json, place: RecordPosition): void {
    const text = textOf(item.content);
    if (text.startsWith('<environment_context>') && this.cwd === undefined) this.movedTo(tagged(text, 'cwd'));
    if (text.startsWith('<subagent_notification>')) {
      const notice = parseObject(tagged(text, 'subagent_notification') ?? '') ?? {};
      this.threads.reached(notice.agent_id ?? notice.agent_path, notice.status, place);
    }
    this.conversation.promptItem(item, place);
  }

  /** Newer versions name an event by the item that it completes. */
  private event(event: Json, place: RecordPosition): boolean {
    switch (event.type) {
      case 'user_message':
      case 'UserMessage':
        this.conversation.promptEvent(textOf(event.message ?? event.content), place);
        return true;
      case 'agent_message':
      case 'AgentMessage':
        this.conversation.message(textOf(event.message ?? event.content), false, place);
        return true;
      case 'task_complete':
        this.conversation.flush();
        return true;
      case 'exec_command_end':
      case 'CommandExecution':
        this.tools.processEnded(event.call_id ?? event.id, event, place);
        return true;
      case 'patch_apply_end':
      case 'FileChange':
        this.tools.filesChanged(event.call_id ?? event.id, event, place);
        return true;
      case 'McpToolCall':
      case 'DynamicToolCall':
        this.tools.otherEnded(event.id, String(event.tool), place);
        return true;
      case 'SubAgentActivity':
        if (event.kind === 'started') {
          const threadId = String(event.agent_thread_id);
          this.threads.started(event.id, threadId, asString(event.agent_path) ?? threadId, place);
        }
        return true;
      default:
        return BOOKKEEPING.has(event.type);
    }
  }
}
