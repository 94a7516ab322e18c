import { posix } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { count, shorten } from '../../core/words.ts';
import { countMentions } from '../../platform/git/search.ts';
import { isInside } from '../../platform/paths.ts';
import { isSensitiveFile } from '../../platform/secrets/sensitive-files.ts';
import type { ChangeReader } from '../change-reader.ts';
import type { PromptDocument } from '../models/prompt-document.ts';
import { linesOf } from '../models/prompt-document.ts';
import type { MaskedFile } from './documents.ts';
import { cutTo, fileDocument, measuredDocument, readMasked, shownLines, tokensOf } from './documents.ts';
import { weightOf } from './file-weight.ts';

/** A model's request to read more: a file or a folder, from a line on, the lines that hold a text, or a command's output. */
export interface LookUp {
  path?: string | null;
  line?: number | null;
  search?: string | null;
  run?: string | null;
}

/** What a model may read: a git tree, never the disk. */
export interface Shelf {
  reader: ChangeReader;
  /** Of `reader.after`. The default shows a file as it is written, with secrets masked. */
  read?(path: string): Promise<MaskedFile>;
}

const MOST_TOKENS = 3000;
const ROOM_FOR_NOTE = 40;
const MOST_LINES = 200;
const LONGEST_SEARCH = 200;
const SEARCHED_FILES = 20;
const HITS_PER_FILE = 5;
const HIT_COLUMNS = 200;

/** For a note, which stands outside the numbered lines. */
const quoted = (text: string): string => JSON.stringify(shorten(text.replace(/[\s\p{Cc}]+/gu, ' '), LONGEST_SEARCH));

/** What was asked for stays out of the name, where it would make an invented path count as shown. */
export const remark = (note: string): PromptDocument[] => [
  { name: 'look-up', note, place: { source: 'output' }, lines: [] },
];

const readFrom = (shelf: Shelf, path: string): Promise<MaskedFile> =>
  shelf.read?.(path) ?? readMasked(shelf, shelf.reader.after, path);

function page(whole: PromptDocument, line: LookUp['line']): PromptDocument {
  const total = whole.lines.length;
  const from = Math.max(1, Math.floor(line || 1));
  if (total === 0) return { ...whole, note: 'it is empty' };
  if (from > total) return { ...whole, note: `it has only ${count(total, 'line')}`, lines: [] };
  const lines = whole.lines.slice(from - 1, from - 1 + MOST_LINES);
  const shown = cutTo({ ...whole, lines }, MOST_TOKENS - ROOM_FOR_NOTE);
  return { ...shown, note: `lines ${from} to ${from + shown.lines.length - 1} of ${total}` };
}

/** Each file's hits stand under its own name and line numbers, so that they are cited like any other line. */
async function search(shelf: Shelf, text: string, within: string): Promise<PromptDocument[]> {
  if (text.length > LONGEST_SEARCH || /[\r\n\0]/.test(text))
    return remark(`a search is one line of at most ${LONGEST_SEARCH} characters`);
  const { repository, after } = shelf.reader;
  const { byFile, isWhole } = await countMentions(repository, after.id, [text], within);
  const paths = [...byFile.keys()].filter((path) => !isSensitiveFile(path)).sort((a, b) => weightOf(b) - weightOf(a));
  const sought = text.toLowerCase();
  const found: PromptDocument[] = [];
  let hasMore = !isWhole || paths.length > SEARCHED_FILES;
  let room = MOST_TOKENS - ROOM_FOR_NOTE;
  for (const path of paths.slice(0, SEARCHED_FILES)) {
    // What may be shown is searched again, so that no secret or comment can be spelled out by asking for its parts.
    const { text: content = '' } = await readFrom(shelf, path);
    const hits = linesOf(content).filter((line) => line.text.toLowerCase().includes(sought));
    const lines = hits
      .slice(0, path === within ? MOST_LINES : HITS_PER_FILE)
      .map((line) => ({ ...line, text: shorten(line.text.trim(), HIT_COLUMNS) }));
    const shown = cutTo(fileDocument(path, lines, 'found by a search'), room);
    hasMore ||= shown.lines.length < hits.length;
    if (shown.lines.length === 0) continue;
    found.push(shown);
    room -= tokensOf(shown);
  }
  const asked = `${quoted(text)}${within ? ` in ${quoted(within)}` : ''}`;
  if (found.length === 0) return remark(hasMore ? `the search for ${asked} did not finish` : `no line holds ${asked}`);
  return [
    ...remark(`the search for ${asked} found ${count(found.length, 'file')}${hasMore ? '; there are more lines' : ''}`),
    ...found,
  ];
}

async function answer(shelf: Shelf, { path: given, line, search: text }: LookUp): Promise<PromptDocument[]> {
  if (!given?.trim() && !text?.trim()) return remark('give a "path" or a "search"');
  const tree = shelf.reader.after;
  const path = posix.normalize(given?.trim() || '.').replace(/^\.?\/?$|\/$/, '');
  if (path.startsWith('/') || isInside(path, '..')) return remark(`${quoted(path)} is outside the project`);
  const names = await tree.list(path);
  const isFolder = path === '' || names.length > 0;
  if (text?.trim() && (isFolder || (await tree.find(path)))) return search(shelf, text.trim(), path);
  if (isFolder) {
    const paths = names.map((name) => posix.join(path, name)).filter((each) => !isSensitiveFile(each));
    return [page(await measuredDocument(shelf, `${path || '.'}/`, paths), line)];
  }
  const { text: content, unread } = await readFrom(shelf, path);
  return content === undefined
    ? remark(`${quoted(path)} is not shown: it is ${unread}`)
    : [page(fileDocument(path, shownLines(content)), line)];
}

/** A refusal is an exhibit with a note and no lines. */
export async function lookUp(shelf: Shelf, request: LookUp): Promise<PromptDocument[]> {
  try {
    return await answer(shelf, request);
  } catch (error) {
    return remark(`the look-up failed: ${quoted(messageOf(error))}`);
  }
}
