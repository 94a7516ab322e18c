import { isDeepStrictEqual } from 'node:util';
import { inCode } from '../../../core/words.ts';
import type { Schema } from '../schema-parts.ts';
import { type Key, type Loosening, optional, type Parts } from './key.ts';

const DOES_NOTHING = /^(true|:|exit 0|echo\b[^&|;]*)$|\|\|\s*(true|:|exit 0)\s*$/;

export const when = (holds: unknown, words: string): string[] => (holds ? [words] : []);
export const without = (items: readonly string[] = [], others: readonly string[] = []): string[] =>
  items.filter((item) => !others.includes(item));
export const isException = (pattern: string): boolean => pattern.startsWith('!');
export const cannotFail = (command: string | undefined): boolean => DOES_NOTHING.test(command ?? '');

/** For a key that no edit loosens. The reason is for whoever reads the declaration. */
export const never =
  (_because: string): Loosening<unknown> =>
  () => [];

export const anyChange: Loosening<unknown> = (before, after) =>
  when(!isDeepStrictEqual(before, after), 'is a different one');

/** A key that is part of what a seat or a target is. */
export const identity = <Value>(says: string, schema: (is: Parts) => Schema<Value>): Key<Value | undefined> =>
  optional({ says, schema, loosened: anyChange });

/** Nothing can show that another command or model is as strict as the one that was named. */
export const replaced =
  (what: string): Loosening<string | undefined> =>
  (before, after) =>
    when(before !== undefined && before !== after, `${what} is a different one`);

/** The same, as a clause that quotes both. */
export function swapped(
  what: string,
  before: string | undefined,
  after: string | undefined,
  where: string = '',
): string[] {
  if (before === undefined || before === after) return [];
  return [
    after === undefined
      ? `no longer has the ${what} ${inCode(before)}${where}`
      : `has the ${what} ${inCode(after)}${where}, not ${inCode(before)}`,
  ];
}

/** The patterns that a list covers anew, by naming them or by dropping their exception. */
export function opened(before: readonly string[], after: readonly string[]): string[] {
  const excepted = without(before, after).filter(isException);
  return [
    ...without(after, before).filter((pattern) => !isException(pattern)),
    ...excepted.map((pattern) => pattern.slice(1)),
  ];
}
