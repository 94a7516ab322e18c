import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { lineFinder } from '../../../core/lines.ts';
import type { Value } from './value.ts';

export function parseValue(text: string): Value {
  const lineAt = lineFinder(text);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw new Error(`${printParseErrorCode(errors[0].error)} on line ${lineAt(errors[0].offset)}`);
  const convert = (node: Node | undefined): Value => {
    const line = lineAt(node?.offset ?? 0);
    if (node?.type === 'array') return { line, items: node.children?.map(convert) };
    if (node?.type !== 'object') return { line, text: node && String(node.value) };
    return { line, entries: node.children?.map(({ children }) => [children?.[0]?.value, convert(children?.[1])]) };
  };
  return convert(root);
}
