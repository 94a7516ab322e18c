import { lineFinder } from '../../../core/lines.ts';
import type { Value } from './value.ts';

const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d[\d.]*\d|\w+|,\s*|[{}\n;=]/g;
const LITERAL = /^["'\d]|^(true|false)$/;
const PLUMBING =
  /^(tasks|named|withType|getByName|configure(Each)?|set|class|java|to\w+|BigDecimal|(list|set)Of|val|by|getting)$/;

/** Groovy and Kotlin alike, as far as they are blocks of `name = literal` and `name(literals)`. */
export function parseValue(text: string): Value {
  const lineAt = lineFinder(text);
  const root: Value = { line: 1, entries: [] };
  const open: Value[] = [root];
  let [names, items]: [string[], Value[]] = [[], []];
  for (const { 0: token, index } of `${text}\n`.matchAll(TOKEN)) {
    if (/^[/,=]/.test(token)) continue;
    if (LITERAL.test(token)) items.push({ line: lineAt(index), text: token.replace(/^["']+|["']+$/g, '') });
    else if (/^\w/.test(token)) names.push(token);
    else {
      const key = names.filter((name) => !PLUMBING.test(name));
      const entries = open.at(-1)?.entries;
      if (token === '{') {
        const block: Value = { line: lineAt(index), entries: [] };
        entries?.push([[...key, ...items.map((item) => item.text)].join('.'), block]);
        open.push(block);
      } else if (items[0]) entries?.push([key.join('.'), { line: items[0].line, items }]);
      if (token === '}' && open.length > 1) open.pop();
      [names, items] = [[], []];
    }
  }
  return root;
}
