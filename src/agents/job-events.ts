/** The fields that Claude Code, Codex and Gemini CLI print in their JSON modes. */
interface Event {
  type?: string;
  subtype?: string;
  session_id?: string;
  is_error?: boolean;
  result?: string;
  num_turns?: number;
  permission_denials?: { tool_name?: string }[];
  message?: unknown;
  item?: { type?: string; text?: string; status?: string };
  role?: string;
  content?: string;
  status?: string;
  response?: string;
  error?: { type?: string; message?: string };
  tool_id?: string;
  stats?: { tool_calls?: number; tools?: { totalCalls?: number } };
}

export interface AgentEnding {
  /** Set when its last turn ended in an error. One that it got over does not count. */
  error?: string;
  hasReply: boolean;
  hasToolCalls: boolean;
  deniedTools: string[];
}

const MAY_BE_EVENT = /^\[?\{.*"(session_id|thread_id)"|^\{"type":"(turn\.|item\.|error"|message"|tool_|result")/;
const LONGEST_DOCUMENT = 1024 * 1024;
const MOST_DENIED = 20;
const hasText = (text: unknown): boolean => typeof text === 'string' && text.trim() !== '';

/** Reads an agent CLI's own account of how it ended, if the job prints one. What the model says is not read. */
export class AgentEvents {
  /** Absent unless an agent has ended. */
  ending?: AgentEnding;
  readonly #seen = { hasReply: false, hasToolCalls: false, deniedTools: [] as string[] };
  #streaming?: 'codex' | 'gemini';
  /** Gemini CLI's `-o json` spreads one object over many lines. */
  #document = '';

  /** Undefined for a line that is no agent's event. */
  read(line: string): 'retry' | 'event' | undefined {
    if (line === '{' || this.#document) this.#gather(line);
    return MAY_BE_EVENT.test(line) ? this.#parse(line) : undefined;
  }

  #gather(line: string): void {
    this.#document = this.#document.length > LONGEST_DOCUMENT ? '' : this.#document + line;
    if (line !== '}') return;
    if (this.#document.includes('"session_id"')) this.#parse(this.#document);
    this.#document = '';
  }

  #parse(text: string): 'retry' | 'event' | undefined {
    try {
      return [JSON.parse(text)]
        .flat()
        .map((event: Event) => this.#claudeCode(event) ?? this.#codex(event) ?? this.#gemini(event))
        .at(-1);
    } catch {
      return undefined;
    }
  }

  #finish(error: unknown): 'event' {
    this.ending = { ...this.#seen, error: error === undefined ? undefined : String(error) };
    return 'event';
  }

  #deny(tool: unknown): void {
    this.#seen.deniedTools = [...new Set([...this.#seen.deniedTools, String(tool)])].slice(0, MOST_DENIED);
  }

  #claudeCode(event: Event): 'retry' | 'event' | undefined {
    const { type = '', subtype, session_id, is_error, result, num_turns = 0, permission_denials = [] } = event;
    if (!session_id || !/^(system|assistant|user|result)$/.test(type)) return undefined;
    if (type !== 'result' || is_error === undefined) return subtype === 'api_retry' ? 'retry' : 'event';
    for (const { tool_name } of permission_denials) this.#deny(tool_name);
    this.#seen.hasToolCalls ||= num_turns > 1;
    this.#seen.hasReply = hasText(result) || 'structured_output' in event;
    return this.#finish(is_error ? result || subtype : undefined);
  }

  #codex({ type, item, error, message }: Event): 'retry' | 'event' | undefined {
    if (type === 'thread.started') this.#streaming = 'codex';
    if (this.#streaming !== 'codex') return undefined;
    if (item?.type === 'agent_message') this.#seen.hasReply = hasText(item.text);
    else if (item && !/^(reasoning|error|todo_list)$/.test(item.type ?? '')) this.#seen.hasToolCalls = true;
    if (item?.status === 'declined') this.#deny(item.type);
    if (type === 'turn.completed') return this.#finish(undefined);
    if (type === 'turn.failed') return this.#finish(error?.message ?? 'its turn failed');
    return type === 'error' && String(message).startsWith('Reconnecting') ? 'retry' : 'event';
  }

  #gemini({ type, session_id, role, content, status, response, error, stats, tool_id }: Event): 'event' | undefined {
    if (type === undefined && session_id && (stats?.tools || (error?.type && error.message))) {
      this.#seen.hasReply = hasText(response);
      this.#seen.hasToolCalls ||= Boolean(stats?.tools?.totalCalls);
      return this.#finish(error?.message);
    }
    if (type === 'init' && session_id) this.#streaming = 'gemini';
    if (this.#streaming !== 'gemini') return undefined;
    this.#seen.hasReply ||= role === 'assistant' && hasText(content);
    this.#seen.hasToolCalls ||= type === 'tool_use';
    if (/^(policy_violation|tool_not_registered)$/.test(error?.type ?? '')) this.#deny(tool_id?.split(/__|-/)[0]);
    return type === 'result' ? this.#finish(status === 'success' ? undefined : (error?.message ?? status)) : 'event';
  }
}
