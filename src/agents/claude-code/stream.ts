import { hasText, type JobFormat } from '../job-format.ts';

export interface Block {
  type: string;
  text?: string;
  name?: string;
  input?: { command?: string; file_path?: string; notebook_path?: string };
}

/** What `claude -p` prints in its JSON modes. */
export interface Event {
  type: string;
  subtype?: string;
  session_id?: string;
  message?: { content?: Block[] };
  is_error?: boolean;
  result?: string;
  stop_reason?: string;
  num_turns?: number;
  permission_denials?: { tool_name?: string }[];
  usage?: Record<string, number | undefined>;
  /** Of the whole conversation so far, with its subagents. */
  modelUsage?: Record<string, Record<string, number | undefined>>;
}

export const job: JobFormat<Event> = {
  mayBeEvent: /^\[?\{.*"session_id"/,
  errorLine:
    /^(API Error: |Error: Reached max turns|You've hit your .{0,40}limit\b|(Credit balance is too low|Prompt is too long)$)|· Please run \/login$/,
  open: (account) => (event) => {
    const { type, subtype, session_id, is_error, result, num_turns = 0, permission_denials = [] } = event;
    if (!session_id || !/^(system|assistant|user|result)$/.test(type)) return undefined;
    if (type !== 'result' || is_error === undefined) return subtype === 'api_retry' ? 'retry' : 'event';
    for (const { tool_name } of permission_denials) account.deny(tool_name);
    account.seen.hasToolCalls ||= num_turns > 1;
    account.seen.hasReply = hasText(result) || 'structured_output' in event;
    return account.finish(is_error ? result || subtype : undefined);
  },
};
