import * as z from 'zod/mini';
import { CONTRACT_KEYS, type Descriptions, SETTINGS_KEYS } from '../../services/settings/descriptions.ts';
import { contractSchema, settingsSchema } from '../../services/settings/schema.ts';
import { resultSchema } from './result.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;

function describe(schema: unknown, keys: Descriptions, prefix = ''): void {
  if (typeof schema !== 'object') return;
  const { anyOf = [], items, additionalProperties, properties = {} } = schema as JsonSchema;
  for (const part of [...anyOf, items]) describe(part, keys, prefix);
  describe(additionalProperties, keys, `${prefix}*.`);
  for (const [key, property] of Object.entries(properties)) {
    const description = keys[`${prefix}${key}`] ?? keys[`${prefix}*`];
    if (!description) throw new Error(`The key ${prefix}${key} has no line in src/report/schemas/descriptions.ts.`);
    properties[key] = { description, ...(property as JsonSchema) };
    describe(property, keys, `${prefix}${key}.`);
  }
}

function publish(title: string, source: z.core.$ZodType, keys?: Descriptions): JsonSchema {
  // Draft 7 is what editors know best. Through JSON, no two keys share one object.
  const schema: JsonSchema = JSON.parse(JSON.stringify(z.toJSONSchema(source, { io: 'input', target: 'draft-7' })));
  if (keys) describe(schema, keys);
  return { $schema: schema.$schema, title, ...schema };
}

/** The files of schemas/, by name. */
export function jsonSchemas(): Record<string, object> {
  return {
    // A file with only comments is null.
    'settings.json': { ...publish('Readback settings', settingsSchema, SETTINGS_KEYS), type: ['object', 'null'] },
    'contract.json': publish('Readback contract', contractSchema, CONTRACT_KEYS),
    'result.json': publish('The result of `readback verify --format json`', resultSchema),
  };
}
