import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statsOf } from '../../platform/disk.ts';

export const KEPT_EXCHANGES = { files: 1000, bytes: 200 * 1024 * 1024 } as const;

/** Names start with the time, so the oldest go first. */
function prune(folder: string): void {
  let bytes = 0;
  for (const [index, name] of readdirSync(folder).sort().reverse().entries()) {
    bytes += statsOf(join(folder, name))?.size ?? 0;
    if (index >= KEPT_EXCHANGES.files || bytes > KEPT_EXCHANGES.bytes) rmSync(join(folder, name), { force: true });
  }
}

/** Returns the file. Each heading gives the length of its text, so that no text can pass for a heading. */
export function keepExchange(
  stateFolder: string,
  facts: Record<string, string>,
  texts: Record<string, string>,
): string {
  const folder = join(stateFolder, 'exchanges');
  const time = new Date().toISOString();
  const file = join(folder, `${time.replace(/[-:.]/g, '')}-${randomUUID().slice(0, 8)}.txt`);
  const content = [
    'Readback exchange, version 1',
    ...Object.entries({ time, ...facts }).map(([name, fact]) => `${name}: ${fact.replace(/\s+/g, ' ')}`),
    ...Object.entries(texts).map(([name, text]) => `\n##### ${name} (${Buffer.byteLength(text)} bytes)\n${text}`),
  ];
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  prune(folder);
  writeFileSync(file, `${content.join('\n')}\n`, { mode: 0o600 });
  return file;
}
