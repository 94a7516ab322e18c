import * as z from 'zod/mini';
import { LONGEST_SECONDS, toSeconds } from '../../core/durations.ts';

// What a key builds its schema from. Keys are handed these, so that only reading a file loads zod.
// Each `error` completes "It must be ...".

export type Schema<Value> = z.ZodMiniType<Value>;

/** The key at fault, if it is one key, and what it must be. */
export type Fault = readonly [key: string | undefined, wanted: string];

export { isSchedule } from './schedule.ts';

export const text = (error: string) => z.string({ error }).check(z.trim(), z.minLength(1, { error }));
export const anyText = (error: string): Schema<string> => z.string({ error });
export const matching = (pattern: RegExp, error: string): Schema<string> =>
  text(error).check(z.regex(pattern, { error }));
export const integer = (error: string, least?: number): Schema<number> =>
  least === undefined
    ? z.int({ error })
    : z.int({ error }).check(least === 1 ? z.positive({ error }) : z.gte(least, { error }));
export const exactly = <const Value extends number | boolean>(value: Value, error?: string): Schema<Value> =>
  z.literal(value, { error });
export const oneOf = <const Value extends string>(
  values: readonly Value[],
  error = `one of ${values.join(', ')}`,
): Schema<Value> => z.enum(values, { error });
export const either = <A, B>(first: Schema<A>, second: Schema<B>, error: string): Schema<A | B> =>
  z.union([first, second], { error });
export const list = <Item>(item: Schema<Item>, error?: string): Schema<Item[]> => z.array(item, { error });
export const byName = <Item>(item: Schema<Item>, error?: string): Schema<Record<string, Item>> =>
  z.record(z.string(), item, { error });
export const convert = <From, To>(schema: Schema<From>, change: (value: From) => To): Schema<To> =>
  z.pipe(schema, z.transform(change));
export const must = <Value>(schema: Schema<Value>, holds: (value: Value) => unknown, error: string): Schema<Value> =>
  schema.check(z.refine(holds, { error }));

export const faultless = <Value>(schema: Schema<Value>, faultOf: (value: Value) => Fault | undefined): Schema<Value> =>
  schema.check(
    z.superRefine((value, context) => {
      const [key, message] = (context.issues.length === 0 && faultOf(value)) || [];
      if (message) context.addIssue({ code: 'custom', path: key?.split('.') ?? [], message });
    }),
  );

export const object = <Value>(shape: Record<string, Schema<Value>>, error?: string): Schema<Record<string, Value>> =>
  z.strictObject(shape, { error });

/** A key of an object, with what an editor shows for it. */
export function property<Value>(
  schema: Schema<Value>,
  description: string,
  may?: 'be absent' | 'be empty',
): Schema<Value | null | undefined> {
  const wrapped = may === 'be empty' ? z.nullish(schema) : may ? z.optional(schema) : schema.clone();
  z.globalRegistry.add(wrapped, { description });
  return wrapped;
}

const SECRET_ITSELF = /^(bot[-_]?|api[-_]?)?(key|token|secret)$/i;

/** In place of "unknown key", which would not say why a secret is refused. */
export const withoutSecret = <Value>(schema: Schema<Value>, what: 'key' | 'token'): Schema<Value> =>
  schema.check(
    z.superRefine(
      (_, context) => {
        const key = context.issues
          .flatMap((issue) => (issue.code === 'unrecognized_keys' ? issue.keys : []))
          .find((unknown) => SECRET_ITSELF.test(unknown));
        if (!key) return;
        context.issues.length = 0;
        const message = `taken out, as no ${what} belongs in a file. Put it in an environment variable, and name that in ${what}Env`;
        context.addIssue({ code: 'custom', path: [key], message });
      },
      { when: () => true },
    ),
  );

export const oneOrMore = <Item>(item: Schema<Item>, error: string): Schema<Item[]> =>
  convert(either(item, list(item), error), (given) => (Array.isArray(given) ? given : [given]));
export const textOrNumber = (error: string): Schema<string> => convert(either(text(error), z.number(), error), String);

export const flag: Schema<boolean> = z.boolean({ error: 'true or false' });
export const command: Schema<string> = text('a command, such as npm test (put a bare true or false in quotes)');
export const paths: Schema<string[]> = oneOrMore(text('a path or a pattern'), 'a list of paths, such as [src/**]');

const durationError = 'a time of at most a week, such as 90s or 10m';
export const duration: Schema<number> = must(
  convert(either(z.number(), z.string(), durationError), toSeconds),
  (seconds) => seconds > 0 && seconds <= LONGEST_SECONDS,
  durationError,
);

export const variable = (example: string, what: 'key' | 'secret'): Schema<string> =>
  matching(
    /^[A-Z_][A-Z\d_]*$/,
    `the name of an environment variable in capitals, such as ${example}, and never the ${what} itself`,
  );

function isPlainUrl(given: string): boolean {
  if (!URL.canParse(given)) return false;
  const { protocol, username, password, search } = new URL(given);
  return /^https?:$/.test(protocol) && !username && !password && !search;
}

export const plainUrl = (error: string): Schema<string> => must(text(error), isPlainUrl, error);
