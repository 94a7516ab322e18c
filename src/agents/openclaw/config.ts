// The edits to OpenClaw's own settings, without which it hides prompts and stops from a plugin.
import type { Node } from 'jsonc-parser';
import { append, isBare, member, parseObject, refuseJson, remove } from '../setup/json-text.ts';

export const PLUGIN_ID = 'readback';
export const ACCESS: readonly string[] = ['plugins', 'entries', PLUGIN_ID, 'hooks', 'allowConversationAccess'];

/** What was added, so that removal takes out that and no more. */
export interface Additions {
  /** How many of the keys that lead to the access were there before. -1 if the file was not. */
  keysBefore: number;
  isListed: boolean;
}

const nodeAt = (root: Node, keys: readonly string[]): Node | undefined => keys.reduce<Node | undefined>(member, root);
const rootOf = (path: string, text: string): Node => parseObject(path, text, true);
const allowedIn = (root: Node): Node[] => nodeAt(root, ['plugins', 'allow'])?.children ?? [];

export function withAccess(path: string, before: string | undefined): { text: string; additions: Additions } {
  let text = before?.trim() ? before : '{}\n';
  const root = rootOf(path, text);
  const missing = ACCESS.findIndex((_, index) => !nodeAt(root, ACCESS.slice(0, index + 1)));
  if (missing >= 0) {
    const holder = nodeAt(root, ACCESS.slice(0, missing)) as Node;
    if (holder.type !== 'object') refuseJson(path, text, holder.offset, `"${ACCESS[missing - 1]}" must be an object`);
    const value = ACCESS.slice(missing + 1).reduceRight<unknown>((inner, key) => ({ [key]: inner }), true);
    text = append(text, holder, value, ACCESS[missing]);
  }
  // An empty list allows every plugin.
  const allowed = allowedIn(rootOf(path, text));
  const list = allowed.some(({ value }) => value === PLUGIN_ID) ? undefined : allowed[0]?.parent;
  if (list) text = append(text, list, PLUGIN_ID);
  const keysBefore = before === undefined ? -1 : missing < 0 ? ACCESS.length : missing;
  return { text, additions: { keysBefore, isListed: list !== undefined } };
}

/** Undefined if the file was made for the access, and holds nothing else. */
export function withoutAccess(path: string, before: string, { keysBefore, isListed }: Additions): string | undefined {
  let text = before;
  const allowed = allowedIn(rootOf(path, text));
  const listing = allowed.find(({ value }) => value === PLUGIN_ID);
  if (isListed && listing && allowed.length > 1) text = remove(text, listing);
  for (let length = ACCESS.length; length > Math.max(keysBefore, 0); length -= 1) {
    const node = nodeAt(rootOf(path, text), ACCESS.slice(0, length));
    if (node && (length === ACCESS.length || isBare(text, node))) text = remove(text, node);
  }
  return keysBefore < 0 && text.trim() === '{}' ? undefined : text;
}
