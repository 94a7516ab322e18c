import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { getNodeValue } from 'jsonc-parser';
import { machineCommand } from '../setup/hook-command.ts';
import { parseObject } from '../setup/json-text.ts';
import type { WorkerProcess } from '../worker/worker-process.ts';
import { setup } from './setup.ts';

const SETTINGS = 'OPENCODE_CONFIG_CONTENT';

/** It runs most commands without asking, so it gets the plugin, from outside the worktree and for this process alone. */
export function acpGuard({ order, env }: WorkerProcess): Record<string, string> {
  const file = join(order.scratchFolder, 'opencode-guard.mjs');
  writeFileSync(file, setup.ownFile.textFor(machineCommand(setup.id)));
  const given = env[SETTINGS]?.trim() ? getNodeValue(parseObject(SETTINGS, env[SETTINGS], true)) : {};
  return { [SETTINGS]: JSON.stringify({ ...given, plugin: [given.plugin ?? [], pathToFileURL(file).href].flat() }) };
}
