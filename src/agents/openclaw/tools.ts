import { homedir } from 'node:os';
import { editCall, otherCall, patchCall, shellCall, type ToolCall, writeCall } from '../plugin/bridge.ts';
import { asObject, asObjects, asString } from '../transcripts/json.ts';
import { HARMLESS } from './harmless-tools.ts';

/** As its tools take a path. */
export const expanded = (path: unknown): string | undefined =>
  asString(path)
    ?.replace(/^@/, '')
    .replace(/^~(?=\/|$)/, homedir);

/** Undefined for a tool that changes nothing. `goesOn` is set for a command that went to the background. */
export function callOf(tool: string, params: unknown, goesOn = false): ToolCall | undefined {
  const input = asObject(params);
  const path = expanded(input.path ?? input.file_path);
  if (HARMLESS.has(tool)) return undefined;
  if (tool === 'exec' || tool === 'bash')
    return shellCall(input.command ?? input.cmd, expanded(input.workdir), goesOn || input.background === true);
  if (tool === 'write') return writeCall(path, input.content);
  if (tool === 'apply_patch') return patchCall(input.input ?? input.command);
  if (tool !== 'edit') return otherCall(tool);
  const edits = asObjects(input.edits ?? [input]).map((edit) => ({
    old_string: edit.oldText ?? edit.old_string,
    new_string: edit.newText ?? edit.new_string,
  }));
  return editCall(path, edits);
}
