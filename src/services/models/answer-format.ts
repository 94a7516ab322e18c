import * as z from 'zod/mini';
import type { JsonSchema } from '../../agents/model/transport.ts';
import { listOf } from '../../core/words.ts';

const NULL: JsonSchema = { type: 'null' };

/**
 * The part of JSON Schema that every provider takes: each key is required, no other is allowed, and an optional one may
 * be null. Bounds and patterns are left to the check of the answer. `optional` gathers the keys that were optional.
 */
function strict(given: unknown, optional: Set<string>): JsonSchema {
  const { type, description, properties, required, items, anyOf, oneOf, ...rest } = given as JsonSchema;
  const choices = (anyOf ?? oneOf)
    ?.map((choice) => strict(choice, optional))
    .flatMap((one): JsonSchema[] => (one.anyOf as JsonSchema[] | undefined) ?? [one]);
  if (choices) return { description, anyOf: choices };
  if (type === 'array') return { type, description, items: strict(items, optional) };
  if (type !== 'object') return { type, description, enum: rest.const === undefined ? rest.enum : [rest.const] };
  const entries = Object.entries(properties ?? {}).map(([key, value]): [string, JsonSchema] => {
    const field = strict(value, optional);
    if (required?.includes(key)) return [key, field];
    optional.add(key);
    const kinds = field.anyOf ?? [{ ...field, description: undefined }];
    return [key, { description: field.description, anyOf: [...kinds.filter((kind) => kind.type !== 'null'), NULL] }];
  });
  const keys = entries.map(([key]) => key);
  return { type, description, properties: Object.fromEntries(entries), required: keys, additionalProperties: false };
}

/** The outermost pairs of braces, in one pass. `isOpen` if the text ends inside an object. */
function objectsIn(text: string): { objects: string[]; isOpen: boolean } {
  const objects: string[] = [];
  const start = /\{\s*["}]/g;
  const token = /"(?:[^"\\\n]|\\.)*"?|[{}]/g;
  for (let found = start.exec(text); found; found = start.exec(text)) {
    token.lastIndex = found.index;
    let depth = 0;
    do {
      const next = token.exec(text)?.[0];
      if (next === undefined) return { objects, isOpen: true };
      depth += Number(next === '{') - Number(next === '}');
    } while (depth > 0);
    objects.push(text.slice(found.index, token.lastIndex));
    start.lastIndex = token.lastIndex;
  }
  return { objects, isOpen: false };
}

export type Reading<Value> = { value: Value; fault?: undefined } | { fault: string };

/** How to ask for a value of one schema, and how to find it in what a model wrote. */
export class AnswerFormat<Value> {
  readonly schema: JsonSchema;
  readonly #wanted: z.ZodMiniType<Value>;
  readonly #optional = new Set<string>();

  constructor(wanted: z.ZodMiniType<Value>) {
    this.#wanted = wanted;
    this.schema = JSON.parse(JSON.stringify(strict(z.toJSONSchema(wanted, { io: 'input' }), this.#optional)));
  }

  get instructions(): string {
    return `Answer with one JSON object and nothing else. It must fit this JSON Schema:\n${JSON.stringify(this.schema)}`;
  }

  read(text: string): Reading<Value> {
    const { objects, isOpen } = objectsIn(text.replace(/^\s*<(think|thinking)>[\s\S]*?(<\/\1>|$)/, ''));
    if (isOpen) return { fault: 'its JSON is never closed' };
    const readings = objects.map((object) => this.#check(object));
    const [first, ...others] = readings.filter((reading) => reading.fault === undefined);
    // One of them may be a quote of the input, which must never pass for the answer.
    if (others.some((other) => JSON.stringify(other) !== JSON.stringify(first)))
      return { fault: 'it holds more than one answer' };
    return first ?? readings.at(-1) ?? { fault: text.trim() ? 'it holds no JSON object' : 'it is empty' };
  }

  #check(object: string): Reading<Value> {
    let parsed: unknown;
    try {
      parsed = JSON.parse(object, (key, value) => (value === null && this.#optional.has(key) ? undefined : value));
    } catch {
      return { fault: 'it is not valid JSON' };
    }
    const result = z.safeParse(this.#wanted, parsed);
    if (result.success) return { value: result.data };
    const faults = result.error.issues.map((issue) => {
      const place = issue.path.join('.') || 'the object';
      if (issue.code === 'invalid_value') return `${place} must be one of ${issue.values.join('|')}`;
      return issue.code === 'invalid_type' ? `${place} must be of type ${issue.expected}` : `${place} does not fit`;
    });
    return { fault: listOf(faults, 5) };
  }
}
