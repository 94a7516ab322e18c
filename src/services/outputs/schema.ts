import { messageOf, ReadbackError } from '../../core/errors.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { parsers } from './reading.ts';

export interface Schema {
  /** Layout makes no difference to it. */
  digest: string;
  /** Undefined for a value that fits. */
  faultIn(value: unknown): string | undefined;
}

const DRAFTS = [
  ['draft-04', '4'],
  ['draft-0', '7'],
  ['2019-09', '2019-09'],
] as const;

export function parseSchema(text: string, path: string): Schema {
  const refusal = (cause: unknown): ReadbackError =>
    new ReadbackError(`${path} is not a usable JSON Schema (${messageOf(cause).split('\n')[0]}). Fix that file.`);
  try {
    const schema = JSON.parse(text);
    if (schema?.constructor !== Object) throw new Error('it is not a JSON object');
    const digest = fingerprint(JSON.stringify(schema));
    const draft = DRAFTS.find(([mark]) => String(schema.$schema).includes(mark))?.[1] ?? '2020-12';
    const validator = new (parsers().Validator)(schema, draft);
    const faultIn = (value: unknown): string | undefined => {
      try {
        const { errors } = validator.validate(value);
        // The first ones only say that something beneath them failed.
        const error = errors.find(({ keyword }) => !/^(properties|items|prefixItems|\$ref|allOf)$/.test(keyword));
        const { instanceLocation = '#', error: says } = error ?? errors[0] ?? {};
        return says && `${instanceLocation === '#' ? '' : `${decodeURI(instanceLocation.slice(1))}: `}${says}`;
      } catch (error) {
        throw refusal(error);
      }
    };
    return { digest, faultIn };
  } catch (error) {
    throw refusal(error);
  }
}
