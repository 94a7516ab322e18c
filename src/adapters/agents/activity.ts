import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { HookAgent, HookMoment } from './hook-events.ts';

/** When an agent's hooks last fired, and what last went wrong in one. Times are in ISO 8601. */
export interface Activity {
  version: 1;
  fired?: { moment: HookMoment; time: string };
  fault?: { message: string; time: string };
  /** A stop that began and has not ended. An old one was killed, most likely by the agent's time-out. */
  unfinishedSince?: string;
}

const fileOf = (home: string, agent: HookAgent): string => join(home, 'hooks', `${agent}.json`);

export function readActivity(home: string, agent: HookAgent): Activity {
  try {
    return JSON.parse(readFileSync(fileOf(home, agent), 'utf8'));
  } catch {
    return { version: 1 };
  }
}

export function recordActivity(home: string, agent: HookAgent, news: Partial<Activity>): void {
  const file = fileOf(home, agent);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.${process.pid}`, JSON.stringify({ ...readActivity(home, agent), ...news }));
  renameSync(`${file}.${process.pid}`, file);
}
