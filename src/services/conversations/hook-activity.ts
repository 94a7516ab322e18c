import { join } from 'node:path';
import type { HookMoment } from '../../agents/hook-events.ts';
import { readJsonFile, writeJsonFile } from '../../platform/json-file.ts';

/** When an agent's hooks last fired, and what last went wrong in one. Times are in ISO 8601. */
export interface Activity {
  version: 1;
  fired?: { moment: HookMoment; time: string };
  fault?: { message: string; time: string };
  /** A stop that began and has not ended. An old one was killed, most likely by the agent's time-out. */
  unfinishedSince?: string;
}

const fileOf = (home: string, agent: string): string => join(home, 'hooks', `${agent}.json`);

export function readActivity(home: string, agent: string): Activity {
  return readJsonFile<Activity>(fileOf(home, agent), { version: 1 });
}

export function recordActivity(home: string, agent: string, news: Partial<Activity>): void {
  writeJsonFile(fileOf(home, agent), { ...readActivity(home, agent), ...news });
}
