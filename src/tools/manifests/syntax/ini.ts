import type { Value } from './value.ts';

/** Python's dialect, where an indented line continues a value. Each line of a value is one item. */
export function parseValue(text: string): Value {
  const sections: [string, Value][] = [];
  let entries = sections;
  let items: Value[] | undefined;
  let indent = 0;
  for (const [index, raw] of text.split('\n').entries()) {
    const [line, content] = [index + 1, raw.replace(/(^|\s)#.*|^\s*;.*/, '').trim()];
    if (!content) continue;
    const section = /^\[(.+)\]$/.exec(content)?.[1];
    const separator = content.search(/[=:]/);
    if (items && raw.search(/\S/) > indent) items.push({ line, text: content });
    else if (section) {
      [entries, items] = [[], undefined];
      sections.push([section, { line, entries }]);
    } else if (separator > 0) {
      const first = content.slice(separator + 1).trim();
      [items, indent] = [first ? [{ line, text: first }] : [], raw.search(/\S/)];
      entries.push([content.slice(0, separator).trim(), { line, items }]);
    } else throw new Error(`line ${line} is neither a section nor a key`);
  }
  return { line: 1, entries: sections };
}
