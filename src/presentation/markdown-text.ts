import { plain } from './text/terminal.ts';

/** Nothing in it becomes markup, a link or a mention. */
export function escaped(text: string): string {
  return plain(text)
    .replace(/[\\`*_[\]<>|~&$#!]/g, '\\$&')
    .replace(/@(?=\w)|:(?=\/\/)|\bwww(?=\.)/gi, '$&\u200b');
}

/** Readback's sentences put commands in backticks. Whatever stands between two of them is inert as a code span. */
export function inline(text: string): string {
  return text
    .split(/(`[^`|]+`)/)
    .map((piece, index) => (index % 2 === 1 ? plain(piece) : escaped(piece)))
    .join('')
    .replaceAll('``', '` `');
}

export function fenced(language: string, lines: string[]): string {
  const body = lines.map(plain).join('\n');
  const fence = '`'.repeat(Math.max(2, ...(body.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}${language}\n${body}\n${fence}`;
}
