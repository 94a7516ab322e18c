import { existsSync } from 'node:fs';
import { asObject, asString, asTime, type Json, parseObject, textParts } from './json.ts';
import { recordsOf } from './records.ts';

// What a hook needs to know of the conversation that called it, and its payload does not say.

function* recordsIn(file: string | undefined): Generator<Json> {
  if (file === undefined || !existsSync(file)) return;
  for (const { record } of recordsOf(file, { records: 0, unknownRecords: 0 })) yield record;
}

const isCompaction = ({ type, subtype, content }: Json): boolean =>
  subtype === 'compact_boundary' ||
  type === 'compacted' ||
  (type === 'user' && textParts(content)[0]?.includes('</state_snapshot>') === true);

/** Gemini CLI announces a compression before every turn, whether or not it makes one, and Codex only at the next. */
export function isCompactedSince(file: string | undefined, time: number): boolean {
  for (const record of recordsIn(file))
    if (isCompaction(record) && (asTime(record.timestamp) ?? Infinity) >= time) return true;
  return false;
}

/** The folder that a command of Codex names beside its text. In code mode, that of a script which names just one. */
export function codexWorkFolder(file: string | undefined, toolId: string | undefined): string | undefined {
  let script = '';
  for (const record of recordsIn(file)) {
    const call = asObject(record.payload);
    if (call.type === 'function_call' && call.call_id === toolId)
      return asString(parseObject(asString(call.arguments) ?? '')?.workdir);
    if (call.type === 'custom_tool_call') script = asString(call.input) ?? '';
    if (call.type === 'custom_tool_call_output') script = '';
  }
  const named = new Set(Array.from(script.matchAll(/\bworkdir["']?\s*:\s*["']([^"'\\]+)["']/g), (match) => match[1]));
  return named.size === 1 ? [...named][0] : undefined;
}
