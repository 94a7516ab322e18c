import { posix } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { count, shorten } from '../../core/words.ts';
import { countMentions } from '../../platform/git/search.ts';
import { GitTree } from '../../platform/git/tree.ts';
import { isInside } from '../../platform/paths.ts';
import { isSensitiveFile } from '../../platform/secrets/sensitive-files.ts';
import { linesOf, type PromptDocument } from '../../services/models/prompt-document.ts';
import type { OpenChange } from '../open-change.ts';
import type { LookUp } from './dossier.ts';
import { weightOf } from './relevance.ts';
import { cutTo, fileDocument, measuredDocument, readMasked, shownLines } from './section.ts';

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
const refusal = (note: string): PromptDocument => ({ name: 'look-up', note, place: { source: 'output' }, lines: [] });

function page(whole: PromptDocument, line: LookUp['line']): PromptDocument {
  const total = whole.lines.length;
  const from = Math.max(1, Math.floor(line || 1));
  if (total === 0) return { ...whole, note: 'it is empty' };
  if (from > total) return { ...whole, note: `it has only ${count(total, 'line')}`, lines: [] };
  const lines = whole.lines.slice(from - 1, from - 1 + MOST_LINES);
  const shown = cutTo({ ...whole, lines }, MOST_TOKENS - ROOM_FOR_NOTE);
  return { ...shown, note: `lines ${from} to ${from + shown.lines.length - 1} of ${total}` };
}

async function search(opened: OpenChange, tree: GitTree, text: string, within: string): Promise<PromptDocument> {
  if (text.length > LONGEST_SEARCH || /[\r\n\0]/.test(text))
    return refusal(`a search is one line of at most ${LONGEST_SEARCH} characters`);
  const { byFile, isWhole } = await countMentions(opened.project.repository, tree.id, [text], within);
  const paths = [...byFile.keys()].filter((path) => !isSensitiveFile(path)).sort((a, b) => weightOf(b) - weightOf(a));
  const sought = text.toLowerCase();
  const rows: string[] = [];
  let hasMore = !isWhole || paths.length > SEARCHED_FILES;
  for (const path of paths.slice(0, SEARCHED_FILES)) {
    // The masked text is searched again, so that no secret can be spelled out by asking for its parts.
    const { text: content = '' } = await readMasked(opened, tree, path);
    const hits = linesOf(content).filter((line) => line.text.toLowerCase().includes(sought));
    hasMore ||= hits.length > HITS_PER_FILE && path !== within;
    for (const { number, text: line } of hits.slice(0, path === within ? MOST_LINES + 1 : HITS_PER_FILE))
      rows.push(`${path}:${number}: ${shorten(line.trim(), HIT_COLUMNS)}`);
  }
  const asked = `${quoted(text)}${within ? ` in ${quoted(within)}` : ''}`;
  if (rows.length === 0) return refusal(hasMore ? `the search for ${asked} did not finish` : `no line holds ${asked}`);
  const found = await measuredDocument(opened, `search ${fingerprint(text, within).slice(0, 4)}`, rows);
  const note = `lines that hold ${asked}`;
  const shown = cutTo({ ...found, note, lines: found.lines.slice(0, MOST_LINES) }, MOST_TOKENS - ROOM_FOR_NOTE);
  return hasMore || shown.lines.length < rows.length ? { ...shown, note: `${note}; there are more` } : shown;
}

async function answer(
  opened: OpenChange,
  tree: GitTree,
  { path: given, line, search: text }: LookUp,
): Promise<PromptDocument> {
  if (!given?.trim() && !text?.trim()) return refusal('give a "path" or a "search"');
  const path = posix.normalize(given?.trim() || '.').replace(/^\.?\/?$|\/$/, '');
  if (path.startsWith('/') || isInside(path, '..')) return refusal(`${quoted(path)} is outside the project`);
  const names = await tree.list(path);
  const isFolder = path === '' || names.length > 0;
  if (text?.trim() && (isFolder || (await tree.find(path)))) return search(opened, tree, text.trim(), path);
  if (isFolder) {
    const paths = names.map((name) => posix.join(path, name)).filter((each) => !isSensitiveFile(each));
    return page(await measuredDocument(opened, `${path || '.'}/`, paths), line);
  }
  const { text: content, unread } = await readMasked(opened, tree, path);
  return content === undefined
    ? refusal(`${quoted(path)} is not shown: it is ${unread}`)
    : page(fileDocument(path, shownLines(content)), line);
}

/** Reads from a git tree, never from the disk. A refusal is an exhibit with a note and no lines. */
export async function lookUp(opened: OpenChange, tree: string, request: LookUp): Promise<PromptDocument> {
  try {
    return await answer(opened, new GitTree(opened.objects, tree), request);
  } catch (error) {
    return refusal(`the look-up failed: ${quoted(messageOf(error))}`);
  }
}
