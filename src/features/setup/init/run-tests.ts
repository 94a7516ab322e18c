import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { type Document, isMap, isScalar, parseDocument } from 'yaml';
import { type FileEdit, lineEndOf, readText } from '../../../agents/setup/text-file.ts';
import { ReadbackError } from '../../../core/errors.ts';
import { type SettingsEdit, standingRules } from '../../../engine/standing-rules.ts';
import { requestFor } from '../../../services/approvals/findings.ts';
import { isRunByAgent } from '../../../services/approvals/presence.ts';
import { recordApproval } from '../../../services/approvals/requests.ts';
import type { Project } from '../../../services/project.ts';
import { whyNotSealedHere } from '../../../services/sandbox/places/open.ts';
import { parseSettings } from '../../../services/settings/schema.ts';
import { SETTINGS_FILE } from '../../../services/settings/settings.ts';

const KEY = ['gate', 'runTests'];

/** Whether the setting that was written counts yet, and if it waits, the code that approves the file. */
export type Standing = { is: 'in-force' | 'ignored' } | { is: 'waiting'; code: string; hasOtherEdits: boolean };

function readSettingsFile({ repository }: Project): { path: string; text?: string } {
  const path = join(repository.root, SETTINGS_FILE);
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
    throw new ReadbackError(`${SETTINGS_FILE} is a link, which Readback does not follow. Make it a plain file.`);
  const text = readText(path);
  parseSettings(text ?? '', SETTINGS_FILE);
  return { path, text };
}

/** Undefined where the file has an answer, or the default runs the tests anyway. */
export function whyAskRunTests(project: Project): string | undefined {
  const { text = '' } = readSettingsFile(project);
  return parseDocument(text).hasIn(KEY) ? undefined : whyNotSealedHere(parseSettings(text, SETTINGS_FILE));
}

/** Edits the usual layouts in place, since printing the document again would change the person's spacing. */
function spliced(text: string, document: Document, value: boolean): string | undefined {
  const lineEnd = lineEndOf(text);
  const [gate, old, root] = [document.get('gate', true), document.getIn(KEY, true), document.contents];
  const columnOf = (offset: number): number => /[^\n\ufeff]*$/.exec(text.slice(0, offset))?.[0].length ?? 0;
  if (isScalar(old) && old.range) return text.slice(0, old.range[0]) + value + text.slice(old.range[1]);
  const firstKey = isMap(gate) ? gate.items[0]?.key : undefined;
  if (isMap(gate) && isScalar(firstKey) && firstKey.range) {
    const [at] = firstKey.range;
    const separator = gate.flow ? ', ' : lineEnd + ' '.repeat(columnOf(at));
    return `${text.slice(0, at)}runTests: ${value}${separator}${text.slice(at)}`;
  }
  const isPlain = root === null || (isMap(root) && !root.flow && columnOf(root.range?.[0] ?? 0) === 0);
  if (gate !== undefined || !isPlain || document.directives?.docEnd) return undefined;
  return `${text}${/[^\n]$/.test(text) ? lineEnd : ''}gate:${lineEnd}  runTests: ${value}${lineEnd}`;
}

function reprinted(text: string, document: Document, value: boolean): string {
  if (!isMap(document.contents)) document.contents = document.createNode({});
  if (isMap(document.get('gate'))) document.setIn(KEY, value);
  else document.set('gate', { runTests: value });
  return document.toString({ lineWidth: 0 }).replaceAll('\n', lineEndOf(text));
}

export function planRunTests(project: Project, value: boolean): FileEdit | undefined {
  const { path, text: before } = readSettingsFile(project);
  const text = before ?? '';
  const document = parseDocument(text);
  if (document.getIn(KEY) === value) return undefined;
  const after = spliced(text, document, value) ?? reprinted(text, document, value);
  parseSettings(after, SETTINGS_FILE);
  return { path, before, after };
}

/** Git may store other line ends than the disk has. */
const normal = (text: string | undefined): string | undefined => text?.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');

/** An approval covers the whole difference from the base, so it must hold nothing but `written` and what was approved. */
function isOnlyOwn(written: FileEdit, now: SettingsEdit, earlier: SettingsEdit | undefined): boolean {
  const start =
    earlier?.isApproved && earlier.file.before?.id === now.file.before?.id ? earlier.textAfter : now.textBefore;
  return normal(start) === normal(written.before) && normal(now.textAfter) === normal(written.after);
}

/** `earlier` is how the file stood before `written`. `isConfirmed` means a person's yes at a terminal. */
export async function settleRunTests(
  project: Project,
  written: FileEdit,
  earlier: SettingsEdit | undefined,
  isConfirmed: boolean,
): Promise<Standing> {
  const { settings, edit } = await standingRules(project, false);
  const wanted = parseSettings(written.after ?? '', SETTINGS_FILE).gate.runTests;
  if (!edit || edit.isApproved) return { is: settings.gate.runTests === wanted ? 'in-force' : 'ignored' };
  const journal = project.journal();
  const request = requestFor(journal, edit.finding);
  const hasOtherEdits = !isOnlyOwn(written, edit, earlier);
  if (!isConfirmed || hasOtherEdits || isRunByAgent()) return { is: 'waiting', code: request.code, hasOtherEdits };
  recordApproval(journal, request, 'terminal');
  return { is: 'in-force' };
}
