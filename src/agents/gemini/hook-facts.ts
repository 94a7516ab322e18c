import type { HookFacts } from '../hook-events.ts';

export const hookFacts: HookFacts = {
  id: 'gemini',
  events: {
    SessionStart: 'start',
    BeforeAgent: 'prompt',
    BeforeTool: 'before-tool',
    AfterTool: 'after-tool',
    AfterAgent: 'stop',
    SessionEnd: 'end',
  },
  editingTools: ['replace', 'write_file'],
  folder: '.gemini',
  hookFiles: { project: ['settings.json'], user: ['settings.json'] },
  homeVariable: 'GEMINI_CLI_HOME',
  movesWholeHome: true,
};
