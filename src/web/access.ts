import { randomBytes } from 'node:crypto';
import { dirname, join } from 'node:path';
import { fingerprint } from '../core/fingerprint.ts';
import { readJsonFile, writeJsonFile } from '../platform/json-file.ts';
import type { Journal } from '../services/journal/journal.ts';

// Below the ports that the system hands out by itself.
const PORTS = { first: 20_000, count: 10_000 };

export interface Access {
  /** Read anew each time, so that a new token also reaches a server that is already running. */
  token(): string;
  port: number;
  /** Tells this journal's cookie from another's, since a browser keeps cookies by host and not by port. */
  cookie: string;
}

function newToken(file: string): string {
  const token = randomBytes(16).toString('hex');
  writeJsonFile(file, { version: 1, token });
  return token;
}

/** The same at every start, so that bookmarks keep working. */
export function accessTo({ path }: Journal, isRenewed: boolean): Access {
  const file = join(dirname(path), 'ui.json');
  if (isRenewed) newToken(file);
  const token = (): string => {
    const kept = readJsonFile(file, { version: 1, token: '' }).token;
    return /^[\da-f]{32}$/.test(kept) ? kept : newToken(file);
  };
  const name = fingerprint(path).slice(0, 8);
  return { token, port: PORTS.first + (Number.parseInt(name, 16) % PORTS.count), cookie: `readback-${name}` };
}
