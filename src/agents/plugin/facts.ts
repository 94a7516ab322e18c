import { type HookFacts, USUAL_EVENTS } from '../hook-events.ts';

/** The bridge names events and tools in the same way, whichever agent it runs in. */
export const BRIDGE_FACTS: Pick<HookFacts, 'events' | 'editingTools'> = {
  events: USUAL_EVENTS,
  editingTools: ['Edit', 'Write', 'apply_patch'],
};
