import { messageOf } from '../../core/errors.ts';
import { limits, megabytes } from '../../core/limits.ts';
import { fieldOf, parsers, type Reading } from './reading.ts';
import { type Chunks, eachLine, isBlank, Malformed, MOST_HELD, peek, TooLarge } from './text.ts';

function takeDocument(document: unknown, { output: { rowsAt }, onRow, onDocument }: Reading): void {
  onDocument(document);
  const rows = rowsAt === undefined ? document : fieldOf(document, rowsAt);
  if (Array.isArray(rows)) for (const row of rows) onRow(row);
  else if (rowsAt === undefined) onRow(rows);
  else throw new Malformed(`it has no list named "${rowsAt}"`);
}

function parseJson(text: string, line?: number): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const message = messageOf(error);
    const offset = /at position (\d+)/.exec(message)?.[1];
    // V8 quotes a few characters of the text, which could be the half of a secret.
    const cause = message
      .replace(/( in JSON)? at position .*|, (\.\.\.)?".*/s, '')
      .replace(/^\w/, (c) => c.toLowerCase());
    const notNumber =
      /^unexpected token '[NI]'|^no number after minus/.test(cause) && /[:,[]\s*-?(NaN|Infinity)\b/.exec(text);
    if (notNumber) throw new Malformed(`it holds ${notNumber[1]}, which JSON does not have. Write null instead`, line);
    throw new Malformed(cause, line ?? (offset ? text.slice(0, Number(offset)).split('\n').length : undefined));
  }
}

export function readJsonLines(chunks: Chunks, { onRow }: Reading): Promise<void> {
  return eachLine(chunks, (text, line) => {
    // Files that were joined have a byte order mark in the middle.
    if (!isBlank(text)) onRow(parseJson(text.trim(), line), line);
  });
}

/** Holds one row at a time. An object that is its own single row is cut down to the required fields. */
async function streamJson(chunks: Chunks, isList: boolean, { output, onRow }: Reading): Promise<void> {
  const { rowsAt, fields = [] } = output;
  const hasRows = isList || rowsAt !== undefined;
  const paths = hasRows ? [rowsAt ? `$.${rowsAt}.*` : '$.*'] : fields.map((field) => `$.${field}`);
  const parser = new (parsers().JSONParser)({ paths, keepStack: false });
  const single: Record<string, unknown> = { '': true };
  parser.onValue = ({ value, key, stack }) => {
    if (hasRows) onRow(value);
    else single[[...stack.slice(1).map((level) => level.key), key].join('.')] = value;
  };
  const attempt = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      throw new Malformed(messageOf(error));
    }
  };
  for await (const chunk of chunks) attempt(() => parser.write(chunk));
  if (!parser.isEnded) throw new Malformed('unexpected end of JSON input');
  if (!hasRows) onRow(single);
}

export async function readJson(chunks: Chunks, reading: Reading): Promise<void> {
  const { start, isWhole, all } = await peek(chunks, MOST_HELD);
  if (isWhole) return isBlank(start) ? undefined : takeDocument(parseJson(start), reading);
  if (reading.output.schema) throw new TooLarge(`is over ${megabytes(MOST_HELD)}, the most for JSON with a schema`);
  return streamJson(all, /^\s*\[/.test(start), reading);
}

export async function readYaml(chunks: Chunks, reading: Reading): Promise<void> {
  const { start, isWhole } = await peek(chunks, limits.readBytes);
  if (!isWhole) throw new TooLarge(`is over ${megabytes(limits.readBytes)}, the most for YAML`);
  if (isBlank(start)) return;
  const { parseAllDocuments } = await import('yaml');
  for (const document of parseAllDocuments(start, { merge: true, prettyErrors: false, logLevel: 'silent' })) {
    const [error] = document.errors;
    if (error) throw new Malformed(error.message, start.slice(0, error.pos[0]).split('\n').length);
    let value: unknown;
    try {
      value = document.toJS();
    } catch (cause) {
      throw new Malformed(messageOf(cause));
    }
    if (value === null) continue;
    // Any sentence is valid YAML, an error message too.
    if (typeof value !== 'object') throw new Malformed('it is plain text, with no list or mapping');
    takeDocument(value, reading);
  }
}
