import * as z from 'zod/mini';
import { LONGEST_SECONDS, toSeconds } from '../../core/durations.ts';

export const text = (error: string) => z.string({ error }).check(z.trim(), z.minLength(1, { error }));
export const flag = z.boolean({ error: 'true or false' });
export const command = text('a command, such as npm test (put a bare true or false in quotes)');
export const paths = z.pipe(
  z.union([text('a path or a pattern'), z.array(text('a path or a pattern'))], {
    error: 'a list of paths, such as [src/**]',
  }),
  z.transform((value) => [value].flat()),
);
const durationError = 'a time of at most a week, such as 90s or 10m';
export const duration = z
  .pipe(z.union([z.number(), z.string()], { error: durationError }), z.transform(toSeconds))
  .check(z.refine((seconds) => seconds > 0 && seconds <= LONGEST_SECONDS, { error: durationError }));
export const wholeNumber = (error: string) => z.int({ error }).check(z.positive({ error }));

export function isPlainUrl(given: string): boolean {
  if (!URL.canParse(given)) return false;
  const { protocol, username, password, search } = new URL(given);
  return /^https?:$/.test(protocol) && !username && !password && !search;
}
