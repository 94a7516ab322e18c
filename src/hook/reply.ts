/** The two replies that all three agents understand. Codex drops a reply that has any other key. */
export type HookReply = { decision: 'block'; reason: string } | { systemMessage: string };
