import type { HookFacts } from '../hook-events.ts';
import { BRIDGE_FACTS } from '../plugin/facts.ts';

export const FILES = {
  plugin: 'extensions/readback/index.mjs',
  manifest: 'extensions/readback/openclaw.plugin.json',
  config: 'openclaw.json',
} as const;

export const hookFacts: HookFacts = {
  ...BRIDGE_FACTS,
  id: 'openclaw',
  folder: '.openclaw',
  hookFiles: { project: [], user: Object.values(FILES) },
  homeVariable: 'OPENCLAW_STATE_DIR',
};
