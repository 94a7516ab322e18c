import { isAbsolute, join } from 'node:path';
import type { RecordPosition } from './format.ts';
import { asString } from './json.ts';
import type { Edit } from './transcript.ts';

export function pathFrom(cwd: string | undefined, path: string): string {
  return cwd === undefined || isAbsolute(path) ? path : join(cwd, path);
}

/** The folder that a call names, or else the session's. */
export function folderFrom(cwd: string | undefined, folder: unknown): string | undefined {
  return typeof folder === 'string' && folder !== '' ? pathFrom(cwd, folder) : cwd;
}

export function written(path: string, content: unknown, place: RecordPosition): Edit {
  return { kind: 'edit', ...place, path, how: 'written', added: asString(content) };
}

export function changed(path: string, removed: unknown, added: unknown, place: RecordPosition): Edit {
  return { kind: 'edit', ...place, path, how: 'changed', removed: asString(removed), added: asString(added) };
}

function linesMarked(diff: string, mark: '+' | '-'): string {
  return diff
    .split('\n')
    .filter((line) => line.startsWith(mark))
    .map((line) => line.slice(1))
    .join('\n');
}

/** The edits of one file's hunks. A move deletes one path and writes another. */
export function editsOfHunks(path: string, hunks: string, movedTo: string | undefined, place: RecordPosition): Edit[] {
  const edit = changed(path, linesMarked(hunks, '-'), linesMarked(hunks, '+'), place);
  if (movedTo === undefined) return [edit];
  return [deleted(path, place), written(movedTo, undefined, place)];
}

export function deleted(path: string, place: RecordPosition): Edit {
  return { kind: 'edit', ...place, path, how: 'deleted' };
}

/** The edits in the `*** Begin Patch` format of the `apply_patch` tool, wherever it stands in `text`. */
export function editsOfPatch(text: string, cwd: string | undefined, place: RecordPosition): Edit[] {
  return text.split(/^\*\*\* (?=(?:Add|Update|Delete) File: |End Patch)/m).flatMap((section) => {
    const [, action, name] = /^(Add|Update|Delete) File: (.+)/.exec(section) ?? [];
    if (name === undefined) return [];
    const path = pathFrom(cwd, name.trim());
    if (action === 'Add') return [written(path, linesMarked(section, '+'), place)];
    if (action === 'Delete') return [deleted(path, place)];
    const movedTo = /^\*\*\* Move to: (.+)/m.exec(section)?.[1];
    return editsOfHunks(path, section, movedTo && pathFrom(cwd, movedTo.trim()), place);
  });
}
