import { agentIn, HOOKED_AGENTS } from './list.ts';
import type { HookEvent } from './payload.ts';

/** What the agent said last before this stop. Undefined if only its transcript could tell, and does not. */
export async function lastMessageAt({ agent, text, transcript, sentAt }: HookEvent): Promise<string | undefined> {
  const { lastMessage } = agentIn(HOOKED_AGENTS, agent);
  if (!lastMessage) return text;
  return transcript && sentAt ? lastMessage(transcript, sentAt) : undefined;
}
