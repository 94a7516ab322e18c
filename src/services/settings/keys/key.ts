import type * as parts from '../schema-parts.ts';
import type { Schema } from '../schema-parts.ts';

export type Parts = typeof parts;

/** What the edit of a key gives up, in words. `was` and `now` hold the key and those beside it. */
export type Loosening<Value, Beside = unknown> = (before: Value, after: Value, was: Beside, now: Beside) => string[];

interface Declaration<Value, Beside, Held = Value> {
  /** In the file, where that is not its name in the code. */
  name?: string;
  /** For the manual, and without its links for an editor. */
  says: string;
  /** The default in words, where the value does not say it. */
  shown?: string;
  schema(parts: Parts): Schema<Value>;
  loosened: Loosening<NoInfer<Held>, Beside>;
  /** The keys inside it, which the manual lists with it. */
  keys?: Keys;
}

/** All that is known of one key of the settings or of a contract. */
export interface Key<Value, Beside = unknown> extends Declaration<Value, Beside> {
  default?: Value;
  isRequired?: true;
}

// biome-ignore lint/suspicious/noExplicitAny: a key both takes and gives its value, so no other type fits them all.
export type Keys<Beside = any> = Record<string, Key<any, Beside>>;

type ValueOf<Declared> = Declared extends Pick<Key<infer Value>, 'schema'> ? Value : never;
type Absent<All> = { [Name in keyof All]: undefined extends ValueOf<All[Name]> ? Name : never }[keyof All];
export type ValuesOf<All> = { [Name in Exclude<keyof All, Absent<All>>]: ValueOf<All[Name]> } & {
  [Name in Absent<All>]?: ValueOf<All[Name]>;
};

export function key<Value, Beside>(
  declared: Declaration<Value, Beside> & { default: NoInfer<Value> },
): Key<Value, NoInfer<Beside>> {
  return declared;
}

export function optional<Value, Beside>(
  declared: Declaration<Value, Beside, Value | undefined>,
): Key<Value | undefined, NoInfer<Beside>> {
  return declared;
}

export function required<Value, Beside>(declared: Declaration<Value, Beside>): Key<Value, NoInfer<Beside>> {
  return { ...declared, isRequired: true };
}

export function exactTime(seconds: number, [hours, minutes, rest] = ['h', 'm', 's']): string {
  if (seconds % 3600 === 0) return `${seconds / 3600}${hours}`;
  return seconds % 60 === 0 ? `${seconds / 60}${minutes}` : `${seconds}${rest}`;
}

export function time<Beside>(
  declared: Omit<Declaration<number, Beside>, 'schema'> & { default: number },
): Key<number, NoInfer<Beside>> {
  return { ...declared, schema: (is) => is.duration, shown: `\`${exactTime(declared.default)}\`` };
}

/** `is` is the looser of its two values, and `words` say so. */
export function flag(says: string, initial: boolean, looser: { is: boolean; words: string }): Key<boolean> {
  const loosened: Loosening<boolean> = (before, after) =>
    before !== after && after === looser.is ? [looser.words] : [];
  return { says, default: initial, schema: (is) => is.flag, loosened };
}

export function defaultInWords({ shown, default: value }: Keys[string]): string | undefined {
  return shown ?? (value === undefined || typeof value === 'object' ? undefined : `\`${value}\``);
}

function propertyOf(is: Parts, declared: Keys[string]): Schema<unknown> {
  const initial = defaultInWords(declared);
  const says = `${declared.says}${initial ? ` Default: ${initial}.` : ''}`.replace(/\[([^\]]+)\]\([^)]+\)/g, '$1');
  const may = declared.keys || typeof declared.default === 'object' ? 'be empty' : 'be absent';
  return is.property(declared.schema(is), says, declared.isRequired ? undefined : may);
}

export interface Mapping<Values> {
  keys: Keys;
  default: Values;
  schema(parts: Parts): Schema<Values>;
  loosened(before: Values, after: Values): string[];
}

/** The schema, the defaults and the comparison of keys that stand side by side. `secret` is what people paste there. */
export function mapping<All extends Keys>(
  keys: All & Keys<ValuesOf<All>>,
  error?: string,
  secret?: 'key' | 'token',
): Mapping<ValuesOf<All>> {
  const entries = Object.entries<Keys[string]>(keys);
  const filled = (given: Record<string, unknown>): ValuesOf<All> =>
    Object.fromEntries(
      entries
        .map(([field, declared]) => [field, given[declared.name ?? field] ?? declared.default])
        .filter(([, value]) => value !== undefined),
    );
  return {
    keys,
    default: filled({}),
    schema(is) {
      const shape = entries.map(([field, declared]) => [declared.name ?? field, propertyOf(is, declared)]);
      const given = is.object(Object.fromEntries(shape), error);
      return is.convert(secret ? is.withoutSecret(given, secret) : given, filled);
    },
    // What an older Readback stored lacks the newer keys.
    loosened: (was: Record<string, unknown>, now: Record<string, unknown>) =>
      entries.flatMap(([field, { loosened, default: initial }]) =>
        loosened(was[field] ?? initial, now[field] ?? initial, was, now),
      ),
  };
}

/** A mapping of one key, held as that key's value. */
export function holding<Value>(name: string, says: string, error: string, only: Key<Value>): Key<Value> {
  const { keys, schema } = mapping<Keys>({ only }, error);
  return { ...only, name, says, keys, shown: '', schema: (is) => is.convert(schema(is), (given) => given.only) };
}

/** A mapping that `false` switches off. */
export function switchable<Values>(
  says: string,
  error: string,
  words: string,
  inner: Mapping<Values>,
): Key<Values | false> {
  return {
    ...inner,
    says,
    schema: (is) =>
      is.convert(is.either(is.flag, inner.schema(is), error), (given) => (given === true ? inner.default : given)),
    loosened: (before, after) => (before && after ? inner.loosened(before, after) : before ? [words] : []),
  };
}
