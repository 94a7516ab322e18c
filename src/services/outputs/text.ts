import { pipeline, type Readable } from 'node:stream';
import { megabytes } from '../../core/limits.ts';

/** Of one line or row, and of a JSON document that is held in memory whole. */
export const MOST_HELD: number = 16 * 1024 * 1024;

/** The file is not what its format says. The message completes "It is not valid JSON: ...". */
export class Malformed extends Error {
  readonly line?: number;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

/** The file may be sound, but is beyond a limit. The message completes "It ...". */
export class TooLarge extends Error {}

export type Chunks = AsyncIterable<string>;

/** A crash can leave a file of zero bytes, and an editor one of invisible characters. */
export const isBlank = (text: string): boolean => !/[^\s\0\u200b-\u200d\u2060]/.test(text);

function encodingOf([first, second]: Buffer): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

/** UTF-8, or UTF-16 with a byte order mark, in pieces. Every line ends in a line feed. */
export async function* textOf(bytes: Readable, path: string): Chunks {
  const source = /\.gz$/i.test(path) ? pipeline(bytes, (await import('node:zlib')).createGunzip(), () => {}) : bytes;
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let isAfterReturn = false;
  try {
    for await (const chunk of source) {
      decoder ??= new TextDecoder(encodingOf(chunk));
      const text = decoder.decode(chunk, { stream: true });
      yield (isAfterReturn && text[0] === '\n' ? text.slice(1) : text).replace(/\r\n?/g, '\n');
      isAfterReturn = text.endsWith('\r');
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith('Z_') ? new Malformed(`its compression is damaged (${message})`) : error;
  }
  yield decoder?.decode() ?? '';
}

/** With `most`, the start of a longer line stands for the whole. */
export async function eachLine(
  chunks: Chunks,
  onLine: (text: string, line: number) => void,
  most?: number,
): Promise<void> {
  let [rest, line] = ['', 0];
  for await (const chunk of chunks) {
    const pieces = chunk.split('\n');
    const last = pieces.pop() ?? '';
    for (const piece of pieces) {
      onLine(rest + piece, ++line);
      rest = '';
    }
    if (most === undefined || rest.length < most) rest += last;
    else if (isBlank(rest)) rest = last;
    if (rest.length > MOST_HELD) throw new TooLarge(`has a line of more than ${megabytes(MOST_HELD)}`);
  }
  if (rest) onLine(rest, line + 1);
}

/** Reads until it has more than `most` characters. `all` gives them again, and then the rest. */
export async function peek(chunks: Chunks, most: number): Promise<{ start: string; isWhole: boolean; all: Chunks }> {
  const iterator = chunks[Symbol.asyncIterator]();
  const held: string[] = [];
  let length = 0;
  while (length <= most) {
    const { done, value } = await iterator.next();
    if (done) break;
    held.push(value);
    length += value.length;
  }
  async function* all(): Chunks {
    yield* held.splice(0);
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { start: held.join(''), isWhole: length <= most, all: all() };
}
