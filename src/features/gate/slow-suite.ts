import { join } from 'node:path';
import type { OpenChange } from '../../engine/open-change.ts';
import { readJsonFile, writeJsonFile } from '../../platform/json-file.ts';
import { hasMaps } from '../../services/selection/map-store.ts';

/** A first run may have been slow only because nothing was compiled yet. */
const RETRY_MS = 24 * 3600 * 1000;

const fileOf = ({ project }: OpenChange): string => join(project.stateFolder, 'slow-suite.json');

/** With a map, the next turn may reach few enough tests to fit the budget. */
export function isKnownSlow(opened: OpenChange): boolean {
  const slow = readJsonFile(fileOf(opened), { version: 1, budgetSeconds: 0, time: 0 });
  const isRecent = slow.budgetSeconds >= opened.settings.gate.budgetSeconds && Date.now() - slow.time < RETRY_MS;
  return isRecent && !hasMaps(opened.project.stateFolder);
}

export function rememberSlow(opened: OpenChange): void {
  writeJsonFile(fileOf(opened), { version: 1, budgetSeconds: opened.settings.gate.budgetSeconds, time: Date.now() });
}
