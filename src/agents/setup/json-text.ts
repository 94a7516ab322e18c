// The parser's own `modify` reformats neighbours and drops the comments next to what it removes.

import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { ReadbackError } from '../../core/errors.ts';
import { lineFinder } from '../../core/lines.ts';
import { lineEndOf, readText } from './text-file.ts';

const endOf = (node: Node): number => node.offset + node.length;
const splice = (text: string, from: number, to: number, insert = ''): string =>
  text.slice(0, from) + insert + text.slice(to);

export function refuseJson(path: string, text: string, offset: number, cause: string): never {
  throw new ReadbackError(
    `${path}, line ${lineFinder(text)(offset)}: ${cause}. Fix the file; Readback left it as it is.`,
  );
}

function causeOf({ error, offset }: ParseError, text: string): string {
  const code = printParseErrorCode(error);
  if (code === 'InvalidCommentToken') return 'this agent does not allow comments';
  if (/,\s*[\]}]$/.test(text.slice(0, offset + 1))) return 'a comma comes before this closing bracket';
  return `not valid JSON (${code.replace(/\B[A-Z]/g, ' $&').toLowerCase()})`;
}

export function parseObject(path: string, text: string, allowsComments: boolean): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\ufeff/, ' '), errors, { disallowComments: !allowsComments });
  if (errors[0]) refuseJson(path, text, errors[0].offset, causeOf(errors[0], text));
  return root?.type === 'object' ? root : refuseJson(path, text, root?.offset ?? 0, 'the file must hold an object');
}

/** Of a repeated key the last counts, as it does for the agents. */
export function member(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== 'object') return undefined;
  return object.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

/** Empty even of comments. */
export function isBare(text: string, container: Node): boolean {
  return text.slice(container.offset + 1, endOf(container) - 1).trim() === '';
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

const indentStepOf = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

function layOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentStepOf(text)).replaceAll('\n', lineEndOf(text) + indent);
}

/** Adds an item to an array, or with `key` a member to an object. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  if (last && !text.slice(endOf(last), close).includes('\n'))
    return splice(text, endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`);
  const outer = indentAt(text, container.offset);
  const indent = last ? indentAt(text, last.offset) : outer + indentStepOf(text);
  const line = lineEndOf(text) + indent + label + layOut(text, value, indent);
  const afterComments = text.slice(0, close).trimEnd().length;
  if (!last) return splice(text, afterComments, close, line + lineEndOf(text) + outer);
  return splice(splice(text, afterComments, afterComments, line), endOf(last), endOf(last), ',');
}

export function replace(text: string, node: Node, value: unknown): string {
  return splice(text, node.offset, endOf(node), layOut(text, value, indentAt(text, node.offset)));
}

function tokenAfter(text: string, node: Node): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return scanner.getTokenOffset();
}

/** Takes out an item of an array, or the member that has this value. */
export function remove(text: string, value: Node): string {
  const node = value.parent?.type === 'property' ? value.parent : value;
  const container = node.parent as Node;
  const [open, close] = [container.offset + 1, endOf(container) - 1];
  if (text.slice(open, close).trim().length === node.length) return splice(text, open, close);
  const siblings = container.children ?? [];
  const index = siblings.indexOf(node);
  const beforeComma = index < siblings.length - 1 ? node : siblings[index - 1];
  const comma = beforeComma && tokenAfter(text, beforeComma);
  const rest = comma !== undefined && comma > node.offset ? splice(text, comma, comma + 1) : text;
  const start = text.slice(0, node.offset).trimEnd().length;
  // The line break before it may be what ends a comment.
  const needsBreak = text.slice(start, node.offset).includes('\n') && !/^[ \t]*\r?\n/.test(rest.slice(endOf(node)));
  const cut = splice(rest, needsBreak ? node.offset : start, endOf(node));
  return comma !== undefined && comma < node.offset ? splice(cut, comma, comma + 1) : cut;
}

export function readJsonSettings<T>(path: string, allowsComments: boolean): Partial<T> {
  const text = readText(path);
  return text?.trim() ? getNodeValue(parseObject(path, text, allowsComments)) : {};
}
