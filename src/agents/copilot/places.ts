import type { HookFacts } from '../hook-events.ts';

export const OWN_FILE = 'hooks/readback.json';
export const PROJECT_FOLDER = '.github';
export const PROJECT_SETTINGS: string[] = ['copilot/settings.local.json', 'copilot/settings.json'];
export const SESSIONS = 'session-state';
export const TRANSCRIPT = 'events.jsonl';

export const PLACES: Pick<HookFacts, 'folder' | 'projectFolder' | 'hookFiles' | 'homeVariable'> = {
  folder: '.copilot',
  projectFolder: PROJECT_FOLDER,
  hookFiles: { project: [OWN_FILE, ...PROJECT_SETTINGS], user: [OWN_FILE, 'settings.json'] },
  homeVariable: 'COPILOT_HOME',
};
