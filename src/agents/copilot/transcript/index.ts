import { isTyped } from '../../hook-events.ts';
import type { Emit, Format, Reader, RecordPosition } from '../../transcripts/format.ts';
import { asObject, asString, asTime, type Json } from '../../transcripts/json.ts';
import { asSubagent } from '../../transcripts/subagents.ts';
import { findSessions } from './sessions.ts';
import { Tools } from './tools.ts';

interface Speaker {
  emit: Emit;
  tools: Tools;
}

/** The families of records. Those that are not read below say nothing of the work. */
const KNOWN =
  /^(abort$|(assistant|external_tool|hook|human_response|mcp|permission|session|skill|subagent|system|tool|tool_search|user)\.)/;

export const transcripts: Format = {
  findSessions,
  isCompaction: ({ type, data, agentId }) =>
    type === 'session.compaction_complete' && !agentId && asObject(data).success !== false,
  filesReadIn({ type, data }) {
    const { toolName, arguments: input } = asObject(data);
    return type === 'tool.execution_start' && toolName === 'view' ? [asString(asObject(input).path)] : [];
  },
  recognises: ({ type, data, parentId }) => parentId !== undefined && data !== undefined && KNOWN.test(String(type)),
  bulk: /^\{"type":"(hook\.|system\.message|session\.(usage_|binary_asset))/,
  open: ({ emit }) => new CopilotReader(emit),
};

/** What the agent says in a record. In autopilot, its last word is the summary that ends the task. */
export function messageIn({ type, data }: Json): string | undefined {
  const { content, summary } = asObject(data);
  const text = asString(type === 'assistant.message' ? content : type === 'session.task_complete' && summary);
  return text?.trim() ? text : undefined;
}

/** Subagents write into the same file, under their `agentId`. */
class CopilotReader implements Reader {
  cwd: string | undefined;
  #workFolder: string | undefined;
  readonly #main: Speaker;
  readonly #subagents = new Map<string, Speaker>();

  constructor(emit: Emit) {
    this.#main = this.#speakerWith(emit);
  }

  take(record: Json, line: number): boolean {
    const [type, data] = [String(record.type), asObject(record.data)];
    const place = { line, time: asTime(record.timestamp) };
    const subagent = asString(record.agentId);
    const { emit, tools } = subagent === undefined ? this.#main : this.#subagent(subagent, line);
    const text = messageIn(record);
    if (text) emit({ kind: 'message', ...place, text });
    else if (type === 'tool.execution_start') tools.start(data, place);
    else if (type === 'tool.execution_complete') tools.complete(data, place);
    else if (type === 'subagent.started') for (const each of this.#allTools()) each.markRecorded(data.toolCallId);
    else if (subagent === undefined) this.#takeOwn(type, data, place);
    return KNOWN.test(type);
  }

  end(): void {
    for (const tools of this.#allTools()) tools.abandon();
  }

  #takeOwn(type: string, data: Json, place: RecordPosition): void {
    if (type === 'user.message') this.#prompted(data, place);
    if (type === 'abort' || type === 'session.resume') this.#main.tools.abandon();
    if (!/^session\.(start|resume|context_changed)$/.test(type)) return;
    this.#workFolder = asString(asObject(data.context).cwd ?? data.cwd) ?? this.#workFolder;
    this.cwd ??= this.#workFolder;
  }

  /** Skills, schedules and other agents name themselves as the source. A refused stop does not. */
  #prompted({ content, source = 'user', isAutopilotContinuation }: Json, place: RecordPosition): void {
    const text = asString(content)?.trim();
    if (text && source === 'user' && !isAutopilotContinuation && isTyped(text))
      this.#main.emit({ kind: 'turn', ...place, text });
  }

  #subagent(id: string, line: number): Speaker {
    const speaker = this.#subagents.get(id) ?? this.#speakerWith(asSubagent(this.#main.emit, id, line));
    this.#subagents.set(id, speaker);
    return speaker;
  }

  #speakerWith(emit: Emit): Speaker {
    return { emit, tools: new Tools(emit, () => this.#workFolder) };
  }

  #allTools(): Tools[] {
    return [...this.#subagents.values(), this.#main].map(({ tools }) => tools);
  }
}
