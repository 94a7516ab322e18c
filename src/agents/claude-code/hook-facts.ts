import { type HookFacts, USUAL_EVENTS } from '../hook-events.ts';

export const hookFacts: HookFacts = {
  id: 'claude-code',
  events: { ...USUAL_EVENTS, PostToolUseFailure: 'after-tool', PreSkillShellCommand: 'before-tool' },
  schedulingTools: ['CronCreate', 'ScheduleWakeup'],
  editingTools: ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'],
  readsBeforeTool: true,
  folder: '.claude',
  hookFiles: { project: ['settings.json', 'settings.local.json'], user: ['settings.json'] },
  homeVariable: 'CLAUDE_CONFIG_DIR',
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
  waitsIdle: (env) => env.CLAUDE_CODE_ENTRYPOINT === 'cli',
};
