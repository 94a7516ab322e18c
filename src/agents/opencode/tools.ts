import { editCall, otherCall, patchCall, shellCall, type ToolCall, writeCall } from '../plugin/bridge.ts';
import { asObject, asObjects } from '../transcripts/json.ts';
import { HARMLESS } from './harmless-tools.ts';

/** Undefined for a tool that changes nothing by itself. */
export function callOf(tool: string, args: unknown): ToolCall | undefined {
  const input = asObject(args);
  if (HARMLESS.has(tool) || tool === 'task') return undefined;
  if (tool === 'bash') return shellCall(input.command, input.workdir);
  if (tool === 'write') return writeCall(input.filePath, input.content);
  // With no old text, an edit writes the whole file.
  if (tool === 'edit' && input.oldString === '') return writeCall(input.filePath, input.newString);
  if (tool === 'edit' || tool === 'multiedit') {
    const edits = asObjects(input.edits ?? [input]);
    return editCall(
      input.filePath,
      edits.map(({ oldString, newString }) => ({ old_string: oldString, new_string: newString })),
    );
  }
  return typeof input.patchText === 'string' ? patchCall(input.patchText) : otherCall(tool);
}
