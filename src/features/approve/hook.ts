import { isTyped } from '../../agents/hook-events.ts';
import type { HookEvent, HookReply } from '../../agents/payload.ts';
import { codeReadBack } from '../../services/approvals/approval.ts';
import { Conversation } from '../../services/conversations/conversation.ts';

/** Only the first message after a request can answer it, so the offers are taken at once. Returns what answers. */
export function readBackIn(event: HookEvent, home: string): () => Promise<HookReply> {
  const offers = isTyped(event.text) ? new Conversation(home, event).takeOffers() : [];
  return async () => {
    const code = codeReadBack(event.text);
    if (!code) return {};
    const { answerByChat, formatReadBack } = await import('./chat.ts');
    const answer = await answerByChat(event, home, code, offers);
    return answer ? formatReadBack(answer) : {};
  };
}
