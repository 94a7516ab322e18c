import { isAlias, isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import { lineFinder } from '../../../core/lines.ts';
import type { Value } from './value.ts';

// Aliases of aliases can stand for far more than the file holds.
const MOST_VALUES = 200_000;

export function parseValue(text: string): Value {
  const lineAt = lineFinder(text);
  const document = parseDocument(text, { uniqueKeys: false, prettyErrors: false });
  const [error] = document.errors;
  if (error) throw new Error(`${error.message} on line ${lineAt(error.pos[0])}`);
  const anchors = new Map<string, unknown>();
  let values = 0;
  const convert = (node: unknown): Value => {
    if (++values > MOST_VALUES) throw new Error('too many values');
    if (isAlias(node)) return convert(anchors.get(node.source));
    if (!isNode(node)) return { line: 1 };
    if (node.anchor) anchors.set(node.anchor, node);
    const line = lineAt(node.range?.[0] ?? 0);
    if (isSeq(node)) return { line, items: node.items.map(convert) };
    if (isScalar(node)) return { line: line + (node.type?.startsWith('BLOCK') ? 1 : 0), text: node.value?.toString() };
    const pairs = isMap(node) ? node.items : [];
    return {
      line,
      entries: pairs.flatMap(({ key, value }): [string, Value][] =>
        String(key) === '<<' ? (convert(value).entries ?? []) : [[String(key), convert(value)]],
      ),
    };
  };
  return convert(document.contents);
}
