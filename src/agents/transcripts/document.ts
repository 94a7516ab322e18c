import { readFileSync } from 'node:fs';
import { visit } from 'jsonc-parser';
import type { LineOf } from './format.ts';
import { type Json, parseObject } from './json.ts';

/** The keys whose lines events are given. Noting every key would take more memory than the document. */
const LOCATED_KEYS = new Set(['content', 'text']);

/** A transcript that is one JSON document. */
export function readDocument(file: string): { document: Json; lineOf: LineOf } | undefined {
  const text = readFileSync(file, 'utf8').replace(/^\uFEFF?(?:Exporting session: \S*)?/, '');
  const document = parseObject(text);
  if (!document) return undefined;
  let lines: Map<string, number> | undefined;
  const lineOf: LineOf = (...path) => {
    lines ??= locate(text);
    for (let length = path.length; length > 0; length -= 1) {
      const line = lines.get(path.slice(0, length).join('/'));
      if (line !== undefined) return line;
    }
    return 1;
  };
  return { document, lineOf };
}

function locate(text: string): Map<string, number> {
  const lines = new Map<string, number>();
  visit(text, {
    onObjectBegin: (_offset, _length, line, _column, pathOf) => {
      const path = pathOf();
      if (typeof path.at(-1) === 'number') lines.set(path.join('/'), line + 1);
      // Nothing deeper than a message's parts is asked for.
      return path.length <= 4;
    },
    // Without this the visitor never resumes after an object that it skipped.
    onObjectEnd: () => {},
    onObjectProperty: (key, _offset, _length, line, _column, pathOf) => {
      if (LOCATED_KEYS.has(key)) lines.set([...pathOf(), key].join('/'), line + 1);
    },
  });
  return lines;
}
