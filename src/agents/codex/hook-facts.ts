import { type HookFacts, USUAL_EVENTS } from '../hook-events.ts';

export const hookFacts: HookFacts = {
  id: 'codex',
  events: USUAL_EVENTS,
  editingTools: ['apply_patch'],
  folder: '.codex',
  hookFiles: { project: ['hooks.json', 'config.toml'], user: ['hooks.json', 'config.toml'] },
  homeVariable: 'CODEX_HOME',
  sessionVariable: 'CODEX_THREAD_ID',
};
