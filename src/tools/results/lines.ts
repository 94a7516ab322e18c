import { createReadStream } from 'node:fs';

const LONGEST_LINE = 8 * 1024 * 1024;

/** Streams a file's lines. Unlike `readline`, it cuts an endless line short instead of holding all of it. */
export async function* linesOf(path: string): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of createReadStream(path, 'utf8') as AsyncIterable<string>) {
    const pieces = chunk.split('\n');
    for (const [index, piece] of pieces.entries()) {
      if (unfinished.length < LONGEST_LINE) unfinished += piece;
      if (index === pieces.length - 1) break;
      yield unfinished.endsWith('\r') ? unfinished.slice(0, -1) : unfinished;
      unfinished = '';
    }
  }
  if (unfinished) yield unfinished;
}

export async function countLines(path: string, pattern: RegExp): Promise<number> {
  let matches = 0;
  for await (const line of linesOf(path)) if (pattern.test(line)) matches++;
  return matches;
}

/** Undefined for a line that is not one JSON object. */
export function parseJsonLine<Shape>(line: string): Shape | undefined {
  if (!line.startsWith('{')) return undefined;
  try {
    return JSON.parse(line) as Shape;
  } catch {
    return undefined;
  }
}

/** Gathers the text for one message, which is cut to a far smaller size in the end. */
export function appendLine(text: string, line: string): string {
  return text.length > 8000 ? text : `${text}${line.slice(0, 8000)}\n`;
}
