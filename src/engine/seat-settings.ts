import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { ReadbackError } from '../core/errors.ts';
import { requestFor } from '../services/approvals/findings.ts';
import type { Project } from '../services/project.ts';
import { parseSettings } from '../services/settings/schema.ts';
import { findSeat } from '../services/settings/seat-names.ts';
import type { Settings } from '../services/settings/settings.ts';
import { defaultSettings, SETTINGS_FILE } from '../services/settings/settings.ts';
import type { OpenChange } from './open-change.ts';
import { withOpenChange } from './open-change.ts';
import { settingsEditIn } from './standing-rules.ts';

/** The seats that a command would use under some settings. Undefined where Readback would choose one. */
type SeatsIn = (settings: Settings) => (string | undefined)[];

/** Refuses while an edit that is not in force would choose another seat: the person expects their words to go there. */
export async function requireSeatsInForce(opened: OpenChange, seatsIn: SeatsIn): Promise<void> {
  const { settings, rules, project } = opened;
  const edit = await settingsEditIn(opened);
  const { proposed } = rules;
  if (!edit || edit.isApproved || !proposed) return;
  const choicesIn = (version: Settings): string[] =>
    seatsIn(version).map((name) =>
      JSON.stringify(name === undefined ? version.seats : [name, findSeat(version.seats, name)]),
    );
  const [before, after] = [choicesIn(settings), choicesIn(proposed)];
  if (before.join() === after.join()) return;
  const name = seatsIn(proposed)[after.findIndex((choice, index) => choice !== before[index])];
  const { code } = requestFor(project.journal(), edit.finding);
  throw new ReadbackError(
    `${name === undefined ? 'The choice of seat' : `The seat "${name}"`} is part of an edit to ${SETTINGS_FILE} that is not in force yet, so no model was asked. Approve the edit with \`readback approve ${code}\`, and run this again.`,
  );
}

/** Those in force, or outside a repository those in the current folder. */
export async function settingsFor(
  project: Project | undefined,
  root: string,
  seatIn: (settings: Settings) => string | undefined,
): Promise<Settings> {
  if (!project) {
    const file = resolve(root, SETTINGS_FILE);
    return existsSync(file) ? parseSettings(readFileSync(file, 'utf8'), SETTINGS_FILE) : defaultSettings;
  }
  return withOpenChange(project, async (opened) => {
    await requireSeatsInForce(opened, (settings) => [seatIn(settings)]);
    return opened.settings;
  });
}
