import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Masker } from '../platform/secrets/masker.ts';
import type { Journal } from '../services/journal/journal.ts';

const EXCHANGE_NAME = /^\d{8}T\d{9}Z-[\da-f]{8}\.txt$/;

export interface Exchange {
  facts: string[];
  parts: { name: string; text: string }[];
}

/** What one call sent to a model and got back. Undefined once it is pruned. */
export async function readExchange({ path }: Journal, name: string): Promise<Exchange | undefined> {
  const file = join(dirname(path), 'exchanges', name);
  if (!EXCHANGE_NAME.test(name) || !existsSync(file)) return undefined;
  const bytes = readFileSync(file);
  const masker = new Masker(process.env);
  const parts: Exchange['parts'] = [];
  const first = bytes.indexOf('\n\n##### ');
  for (let at = first; at >= 0; ) {
    const heading = /^\n\n##### (.+) \((\d+) bytes\)\n/.exec(bytes.toString('latin1', at, at + 200));
    if (!heading) break;
    const start = at + heading[0].length;
    at = start + Number(heading[2]);
    parts.push({ name: heading[1] ?? '', text: await masker.mask(bytes.toString('utf8', start, at)) });
  }
  return { facts: bytes.toString('utf8', 0, Math.max(first, 0)).split('\n').slice(1), parts };
}
