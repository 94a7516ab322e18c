import { type HookFacts, USUAL_EVENTS } from '../hook-events.ts';
import { dialect } from './dialect.ts';
import { PLACES } from './places.ts';

export const hookFacts: HookFacts = {
  id: 'copilot',
  // Under these names it sends the usual keys, as it does to the hooks in Claude Code's settings.
  events: { ...USUAL_EVENTS, PostToolUseFailure: 'after-tool' },
  editingTools: ['Edit', 'Write', 'apply_patch'],
  schedulingTools: ['manage_schedule'],
  readsBeforeTool: true,
  ...PLACES,
  sessionVariable: 'COPILOT_AGENT_SESSION_ID',
  dialect,
};
