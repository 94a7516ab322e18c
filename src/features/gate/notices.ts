import { join } from 'node:path';
import { fingerprint } from '../../core/fingerprint.ts';
import { readJsonFile, writeJsonFile } from '../../platform/json-file.ts';
import type { Project } from '../../services/project.ts';

const DAY_MS = 24 * 3600 * 1000;

/** For what holds of a repository, and would nag if each conversation said it again. */
export function isNewIn({ stateFolder }: Project, text: string, days: number = Number.POSITIVE_INFINITY): boolean {
  const file = join(stateFolder, 'gate-notices.json');
  const { told } = readJsonFile(file, { version: 1, told: {} as Record<string, number> });
  const key = fingerprint(text).slice(0, 16);
  if (key in told && Date.now() - (told[key] ?? 0) < days * DAY_MS) return false;
  writeJsonFile(file, { version: 1, told: { ...told, [key]: Date.now() } });
  return true;
}
