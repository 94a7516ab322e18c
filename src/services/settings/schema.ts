import { once } from '../../core/once.ts';
import { contractKeys } from './keys/contract.ts';
import { unknownSeat } from './keys/seats.ts';
import { settingsKeys } from './keys/settings.ts';
import * as parts from './schema-parts.ts';
import { faultless, must } from './schema-parts.ts';
import type { Contract, Settings } from './settings.ts';
import { parseYamlFile } from './yaml-file.ts';

export const settingsSchema = once(() => faultless(settingsKeys.schema(parts), unknownSeat));

// An empty list of outputs is still a demand that was written down, so it is told from the default.
export const contractSchema = once(() =>
  must(
    contractKeys.schema(parts),
    ({ task, allow, criteria, outputs }) =>
      task || allow || criteria.length > 0 || outputs !== contractKeys.default.outputs,
    'a contract with task, allow or criteria',
  ),
);

/** `name` is what error messages call the file. */
export function parseSettings(source: string, name: string): Settings {
  return parseYamlFile(source, name, settingsSchema());
}

export function parseContract(source: string, name: string): Contract {
  const text = source
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
    .trimEnd();
  return { text, ...parseYamlFile(source, name, contractSchema()) };
}
