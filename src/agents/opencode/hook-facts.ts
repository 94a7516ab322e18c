import type { HookFacts } from '../hook-events.ts';
import { BRIDGE_FACTS } from '../plugin/facts.ts';

export const PLUGIN_FILE = 'plugins/readback.js';

export const hookFacts: HookFacts = {
  ...BRIDGE_FACTS,
  id: 'opencode',
  folder: '.opencode',
  hookFiles: { project: [PLUGIN_FILE], user: [PLUGIN_FILE] },
  homeVariable: 'OPENCODE_CONFIG_DIR',
};
