import { loadLibrary } from '../../platform/package-files.ts';
import type { Output } from '../settings/job.ts';
import type * as Parsers from './output-parsers.bundle.ts';

/** Takes what a reader finds in one file. */
export interface Reading {
  output: Output;
  /** `line` is absent where the format does not tell. */
  onRow(row: unknown, line?: number): void;
  /** The whole of a JSON or YAML file. */
  onDocument(document: unknown): void;
}

export const parsers = (): typeof Parsers => loadLibrary('output-parsers');

function member(value: unknown, key: string): unknown {
  if (typeof value !== 'object' || value === null) return undefined;
  const record = value as Record<string, unknown>;
  if (Object.hasOwn(record, key)) return record[key];
  const spelling = Object.keys(record).find((own) => own.normalize() === key.normalize());
  return spelling === undefined ? undefined : record[spelling];
}

/** A dot goes one level down, unless a key has that very name. */
export function fieldOf(row: unknown, field: string): unknown {
  const own = member(row, field);
  return own === undefined ? field.split('.').reduce(member, row) : own;
}
