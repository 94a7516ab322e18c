import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { ReadbackError } from '../core/errors.ts';
import type { Project } from '../services/project.ts';
import { parseSettings } from '../services/settings/schema.ts';
import { findSeat } from '../services/settings/seat-names.ts';
import { defaultSettings, SETTINGS_FILE, type Settings } from '../services/settings/settings.ts';
import { standingRules } from './standing-rules.ts';

/**
 * Those in force, or outside a repository those in the current folder. Refuses while an edit that is
 * not in force would choose another seat, since the person then expects their words to go somewhere else.
 */
export async function settingsFor(
  project: Project | undefined,
  root: string,
  seatIn: (settings: Settings) => string | undefined,
): Promise<Settings> {
  if (!project) {
    const file = resolve(root, SETTINGS_FILE);
    return existsSync(file) ? parseSettings(readFileSync(file, 'utf8'), SETTINGS_FILE) : defaultSettings;
  }
  const { settings, edit } = await standingRules(project);
  if (!edit || edit.isApproved) return settings;
  const edited = parseSettings(edit.textAfter ?? '', SETTINGS_FILE);
  const choiceIn = (version: Settings): string | undefined => {
    const name = seatIn(version);
    return JSON.stringify(name === undefined ? version.seats : findSeat(version.seats, name));
  };
  if (choiceIn(edited) === choiceIn(settings)) return settings;
  const name = seatIn(edited);
  throw new ReadbackError(
    `${name === undefined ? 'The choice of seat' : `The seat "${name}"`} is part of an edit to ${SETTINGS_FILE} that is not in force yet. Run \`readback verify\` and approve the edit, or run this in a folder outside the repository that holds a copy of the file.`,
  );
}
