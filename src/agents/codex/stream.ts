import { hasText, type JobFormat } from '../job-format.ts';

/** What `codex exec --json` prints. */
export interface Event {
  type: string;
  item?: { id: string; type: string; status?: string; command?: string; text?: string; changes?: { path?: string }[] };
  message?: unknown;
  error?: { message?: string };
  usage?: { input_tokens?: number; output_tokens?: number };
}

interface Step {
  said?: string;
  /** `isNew` is false where an earlier event has told of the same call. */
  tool?: NonNullable<Event['item']> & { isNew: boolean };
  end?: { hasFailed: boolean; error?: string; inputTokens?: number; outputTokens?: number };
  isRetry?: boolean;
}

/** Tells what each event of one stream means, for a model seat, a worker and a watched job alike. */
export function streamReader(): (event: Event) => Step {
  const begun = new Set<string>();
  return ({ type, item, message, error, usage }) => {
    if (type === 'turn.failed') return { end: { hasFailed: true, error: error?.message } };
    if (type === 'turn.completed')
      return { end: { hasFailed: false, inputTokens: usage?.input_tokens, outputTokens: usage?.output_tokens } };
    if (!item) return { isRetry: type === 'error' && String(message).startsWith('Reconnecting') };
    if (item.type === 'agent_message') return type === 'item.completed' ? { said: item.text ?? '' } : {};
    if (/^(reasoning|error|todo_list)$/.test(item.type)) return {};
    if (type === 'item.started') begun.add(item.id);
    return { tool: { ...item, isNew: type === 'item.completed' ? !begun.delete(item.id) : type === 'item.started' } };
  };
}

export const job: JobFormat<Event> = {
  mayBeEvent: /^\[?\{.*"thread_id"|^\{"type":"(turn\.|item\.|error")/,
  open(account) {
    let read: ((event: Event) => Step) | undefined;
    return (event) => {
      if (event.type === 'thread.started') read = streamReader();
      if (!read) return undefined;
      const { said, tool, end, isRetry } = read(event);
      if (said !== undefined) account.seen.hasReply = hasText(said);
      if (tool) account.seen.hasToolCalls = true;
      if (tool?.status === 'declined') account.deny(tool.type);
      if (end) return account.finish(end.hasFailed ? (end.error ?? 'its turn failed') : undefined);
      return isRetry ? 'retry' : 'event';
    };
  },
};
