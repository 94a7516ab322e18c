import { join } from 'node:path';
import { limits } from '../../core/limits.ts';
import type { JudgeOptions } from '../../engine/judge.ts';
import { readJsonFile, writeJsonFile } from '../../platform/json-file.ts';
import type { Project } from '../../services/project.ts';
import type { Settings } from '../../services/settings/settings.ts';

/** A first run may have been slow only because nothing was compiled yet. */
const RETRY_SLOW_SUITE_MS = 24 * 3600 * 1000;

const slowFile = ({ stateFolder }: Project): string => join(stateFolder, 'slow-suite.json');

export function budgetOf({ budgetSeconds }: Settings['gate']): JudgeOptions['budget'] {
  const advice = 'Run `readback verify --witness`, or raise gate.budget.';
  return { seconds: budgetSeconds, deadline: Date.now() + limits.gateSeconds * 1000, advice };
}

export function isKnownSlow(project: Project, { budgetSeconds }: Settings['gate']): boolean {
  const slow = readJsonFile(slowFile(project), { version: 1, budgetSeconds: 0, time: 0 });
  return slow.budgetSeconds >= budgetSeconds && Date.now() - slow.time < RETRY_SLOW_SUITE_MS;
}

export function rememberSlow(project: Project, { budgetSeconds }: Settings['gate']): void {
  writeJsonFile(slowFile(project), { version: 1, budgetSeconds, time: Date.now() });
}
