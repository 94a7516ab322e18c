export const HOOK_AGENTS = ['claude-code', 'codex', 'gemini'] as const;
export type HookAgent = (typeof HOOK_AGENTS)[number];

export type HookMoment = 'prompt' | 'before-tool' | 'after-tool' | 'stop';

const TURN_EVENTS = {
  UserPromptSubmit: 'prompt',
  PreToolUse: 'before-tool',
  PostToolUse: 'after-tool',
  Stop: 'stop',
} as const;

/** The events that Readback listens to, by each agent's own names. */
export const HOOK_EVENTS: Record<HookAgent, Record<string, HookMoment>> = {
  'claude-code': { ...TURN_EVENTS, PostToolUseFailure: 'after-tool' },
  codex: TURN_EVENTS,
  gemini: { BeforeAgent: 'prompt', BeforeTool: 'before-tool', AfterTool: 'after-tool', AfterAgent: 'stop' },
};

/** Starts every refusal. Gemini CLI records a refusal exactly like a prompt, so this tells the two apart. */
export const REFUSAL_PREFIX = '[Readback]';
