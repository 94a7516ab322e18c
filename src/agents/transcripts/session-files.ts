import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isInside } from '../../platform/paths.ts';
import { isReadable, namesIn } from './files.ts';
import type { Json } from './json.ts';
import { recordsOf } from './records.ts';

/** How far into a file its working folder is looked for. */
const HEAD_RECORDS = 200;
export const HEAD_BYTES = 2048;

export function isInAny(folder: string | undefined, roots: string[]): boolean {
  return folder !== undefined && roots.some((root) => isInside(folder, root));
}

export function firstRecord(file: string, isWanted: (record: Json) => boolean): Json | undefined {
  if (!isReadable(file)) return undefined;
  for (const { record, line } of recordsOf(file, { records: 0, unknownRecords: 0 })) {
    if (isWanted(record)) return record;
    if (line > HEAD_RECORDS) break;
  }
  return undefined;
}

export function filesIn(folder: string, pattern: RegExp, options?: { recursive: boolean }): string[] {
  return namesIn(folder, options)
    .filter((name) => pattern.test(basename(name)))
    .map((name) => join(folder, name));
}

export function* recordsIn(file: string | undefined): Generator<Json> {
  if (file === undefined || !existsSync(file)) return;
  for (const { record } of recordsOf(file, { records: 0, unknownRecords: 0 })) yield record;
}
