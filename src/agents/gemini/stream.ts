import { hasText, type JobFormat } from '../job-format.ts';

/** What `-o stream-json` prints, or with no `type`, what `-o json` does. */
export interface Event {
  type?: string;
  session_id?: string;
  role?: string;
  content?: string;
  response?: string;
  tool_id?: string;
  tool_name?: string;
  parameters?: { command?: string; file_path?: string };
  status?: string;
  error?: { type?: string; message?: string };
  stats?: { input_tokens?: number; output_tokens?: number; tools?: { totalCalls?: number } };
}

export const job: JobFormat<Event> = {
  mayBeEvent: /^\[?\{.*"session_id"|^\{"type":"(error"|message"|tool_|result")/,
  open(account) {
    let isStreaming = false;
    return ({ type, session_id, role, content, status, response, error, stats, tool_id }) => {
      if (type === undefined && session_id && (stats?.tools || (error?.type && error.message))) {
        account.seen.hasReply = hasText(response);
        account.seen.hasToolCalls ||= Boolean(stats?.tools?.totalCalls);
        return account.finish(error?.message);
      }
      if (type === 'init' && session_id) isStreaming = true;
      if (!isStreaming) return undefined;
      account.seen.hasReply ||= role === 'assistant' && hasText(content);
      account.seen.hasToolCalls ||= type === 'tool_use';
      if (/^(policy_violation|tool_not_registered)$/.test(error?.type ?? '')) account.deny(tool_id?.split(/__|-/)[0]);
      return type === 'result'
        ? account.finish(status === 'success' ? undefined : (error?.message ?? status))
        : 'event';
    };
  },
};
