import type { HookEvent } from './payload.ts';

export interface HookReply {
  /** Denies the tool or refuses the stop, and tells the agent why. */
  refusal?: string;
  forAgent?: string;
  forPerson?: string;
}

/** In the form that every agent understands. One drops a reply that has any other key. */
export function toWire({ refusal, forAgent, forPerson }: HookReply, event: HookEvent | undefined): object | undefined {
  if (!refusal && !forAgent && !forPerson) return undefined;
  return {
    ...(refusal && { decision: 'block', reason: refusal }),
    ...(forAgent && { hookSpecificOutput: { hookEventName: event?.name, additionalContext: forAgent } }),
    systemMessage: forPerson,
  };
}
