import { randomBytes } from 'node:crypto';
import { dirname, join } from 'node:path';
import type { Journal } from '../../adapters/journal/journal.ts';
import { readJsonFile, writeJsonFile } from '../../adapters/json-file.ts';
import { fingerprint } from '../../core/fingerprint.ts';

// Below the ports that the system hands out by itself.
const PORTS = { first: 20_000, count: 10_000 };

export interface Access {
  token: string;
  port: number;
  /** Tells this journal's cookie from another's, since a browser keeps cookies by host and not by port. */
  cookie: string;
}

/** The same at every start, so that bookmarks keep working. */
export function accessTo({ path }: Journal, isRenewed: boolean): Access {
  const file = join(dirname(path), 'ui.json');
  const kept = isRenewed ? undefined : readJsonFile<{ version: 1; token?: string }>(file, { version: 1 }).token;
  const token = kept && /^[\da-f]{32}$/.test(kept) ? kept : randomBytes(16).toString('hex');
  if (token !== kept) writeJsonFile(file, { version: 1, token });
  const name = fingerprint(path).slice(0, 8);
  return { token, port: PORTS.first + (Number.parseInt(name, 16) % PORTS.count), cookie: `readback-${name}` };
}
