export const HOOK_AGENTS = ['claude-code', 'codex', 'gemini'] as const;
export type HookAgent = (typeof HOOK_AGENTS)[number];

export type HookMoment = 'start' | 'prompt' | 'before-tool' | 'after-tool' | 'stop' | 'end';

const TURN_EVENTS = {
  SessionStart: 'start',
  UserPromptSubmit: 'prompt',
  PreToolUse: 'before-tool',
  PostToolUse: 'after-tool',
  Stop: 'stop',
  SessionEnd: 'end',
} as const;

/** The events that Readback listens to, by each agent's own names. */
export const HOOK_EVENTS: Record<HookAgent, Record<string, HookMoment>> = {
  'claude-code': { ...TURN_EVENTS, PostToolUseFailure: 'after-tool' },
  codex: TURN_EVENTS,
  gemini: {
    SessionStart: 'start',
    BeforeAgent: 'prompt',
    BeforeTool: 'before-tool',
    AfterTool: 'after-tool',
    AfterAgent: 'stop',
    SessionEnd: 'end',
  },
};

/** Starts every refusal. Gemini CLI records a refusal exactly like a prompt, so this tells the two apart. */
export const REFUSAL_PREFIX = '[Readback]';

/** A prompt hook also fires for Readback's own refusals and for notices of background work. */
export function isTyped(prompt: string): boolean {
  return !prompt.startsWith(REFUSAL_PREFIX) && !prompt.startsWith('<task-notification>');
}
