import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ReadbackError } from '../../core/errors.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { toContent } from '../../platform/git/tree.ts';
import { readJsonFile, writeJsonFile } from '../../platform/json-file.ts';
import { commandLinePath } from '../../platform/package-files.ts';
import { SETTINGS_FILE, type Settings } from '../../services/settings/settings.ts';

export type JobSettings = Pick<Settings, 'jobs' | 'notify'>;

/** Loading the parser costs a whole Node start-up, so its result is kept for as long as the text and Readback stay. */
async function parsed(text: string, cacheFile: string): Promise<JobSettings> {
  const key = fingerprint(text, statSync(commandLinePath).ctimeMs);
  const cached = readJsonFile(cacheFile, { version: 1, key: '', settings: { jobs: {}, notify: {} } });
  if (cached.key === key) return cached.settings;
  const { jobs, notify } = (await import('../../services/settings/schema.ts')).parseSettings(text, SETTINGS_FILE);
  writeJsonFile(cacheFile, { version: 1, key, settings: { jobs, notify } });
  return { jobs, notify };
}

/** From the disk, since a job's folder need not have a base commit. The journal records what an edit loosens. */
export async function readJobSettings(
  folders: string[],
  home: string,
): Promise<{ folder: string; settings: JobSettings } | undefined> {
  const folder = folders.find((each) => existsSync(join(each, SETTINGS_FILE)));
  if (folder === undefined) return undefined;
  const { text, unread } = toContent(readFileSync(join(folder, SETTINGS_FILE)));
  if (text === undefined)
    throw new ReadbackError(`${SETTINGS_FILE} cannot be read: it is ${unread}. Save it as a plain UTF-8 file.`);
  return { folder, settings: await parsed(text, join(home, 'jobs', `${fingerprint(folder).slice(0, 16)}.json`)) };
}
