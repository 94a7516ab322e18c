import { parse } from 'smol-toml';
import type { Value } from './value.ts';

const FARTHEST_ITEM = 100;

/** The parser keeps no positions, so this finds the lines of each dotted key. A repeated table has several. */
function keyLines(lines: string[]): Map<string, number[]> {
  const found = new Map<string, number[]>();
  let table = '';
  for (const [index, line] of lines.entries()) {
    const header = /^\s*\[\[?([^[\],]+)\]\]?\s*(#.*)?$/.exec(line)?.[1];
    const key = (header ?? /^\s*("[^"]*"|[\w.-]+)\s*=/.exec(line)?.[1])?.replace(/["'\s]/g, '');
    if (key === undefined) continue;
    if (header) table = `.${key}`;
    const path = header ? table : `${table}.${key}`;
    found.set(path, [...(found.get(path) ?? []), index + 1]);
  }
  return found;
}

export function parseValue(text: string): Value {
  const lines = text.split('\n');
  const keys = keyLines(lines);
  const convert = (value: unknown, path: string, from: number): Value => {
    let line = from;
    if (Array.isArray(value)) {
      const items = value.map((item, index) => {
        const ahead = lines.slice(line - 1, line + FARTHEST_ITEM);
        if (typeof item === 'object') line = keys.get(path)?.[index] ?? line;
        else
          line += Math.max(
            0,
            ahead.findIndex((each) => each.includes(`"${item}"`) || each.includes(`'${item}'`)),
          );
        return convert(item, path, line);
      });
      return { line: from, items };
    }
    if (typeof value !== 'object' || value === null) return { line, text: String(value) };
    const entries = Object.entries(value).map(([key, entry]): [string, Value] => {
      const start = keys.get(`${path}.${key}`)?.find((at) => at >= from) ?? keys.get(`${path}.${key}`)?.[0];
      return [key, convert(entry, `${path}.${key}`, start ?? from)];
    });
    return { line, entries };
  };
  return convert(parse(text, { integersAsBigInt: 'asNeeded' }), '', 1);
}
