import * as z from 'zod/mini';
import { contractSchema, settingsSchema } from '../../services/settings/schema.ts';
import { resultSchema } from './result.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;

function publish(title: string, source: z.core.$ZodType): JsonSchema {
  // Draft 7 is what editors know best.
  const schema = z.toJSONSchema(source, { io: 'input', target: 'draft-7' });
  return { $schema: schema.$schema, title, ...schema };
}

/** The files of schemas/, by name. */
export function jsonSchemas(): Record<string, object> {
  return {
    // A file with only comments is null.
    'settings.json': { ...publish('Readback settings', settingsSchema()), type: ['object', 'null'] },
    'contract.json': publish('Readback contract', contractSchema()),
    'result.json': publish('The result of `readback verify --format json`', resultSchema),
  };
}
