import { estimateTokens } from '../../core/seat.ts';
import { shorten } from '../../core/words.ts';
import type { GitTree } from '../../platform/git/tree.ts';
import { isSensitiveFile } from '../../platform/secrets/sensitive-files.ts';
import {
  type DocumentLine,
  linesOf,
  type PromptDocument,
  presentDocument,
} from '../../services/models/prompt-document.ts';
import type { OpenChange } from '../open-change.ts';
import type { Topic } from './dossier.ts';

/** A fact whose citation is yet to be confirmed. */
export interface FactDraft {
  topic: Topic;
  says: string;
  exhibit: string;
  line: number;
}

/** What one measurement adds to a dossier. */
export interface Section {
  /** The most needed first. */
  documents: PromptDocument[];
  facts: FactDraft[];
  unknowns: string[];
}

/** A measured line, and the fact that it bears out, if it is worth stating. */
export interface Row {
  text: string;
  says?: string;
}

export type MaskedFile = { text: string; unread?: undefined } | { text?: undefined; unread: string };

const LONGEST_LINE = 1000;

export const onlyUnknown = (...unknowns: string[]): Section => ({ documents: [], facts: [], unknowns });

export const tokensOf = (document: PromptDocument): number => estimateTokens(presentDocument(document)) + 1;

/** Takes masked text: a secret that has been cut short can no longer be recognised. */
export function shownLines(text: string): DocumentLine[] {
  if (text === '') return [];
  return linesOf(text).map(({ number, text: line }) => ({ number, text: shorten(line.trimEnd(), LONGEST_LINE) }));
}

/** The only way in which a file's text reaches a dossier. `unread` completes "it is". */
export async function readMasked({ reader }: OpenChange, tree: GitTree, path: string): Promise<MaskedFile> {
  if (isSensitiveFile(path)) return { unread: 'a file of credentials' };
  const version = await tree.find(path);
  if (!version) return { unread: 'not in the project' };
  const { text, unread } = await reader.content(version);
  return text === undefined ? { unread } : { text: await reader.masker.mask(text) };
}

/** A file called `tests` or `C1` must not pass for the exhibit of that name. */
export const documentNameOf = (path: string): string => (/\/|\.[a-z]/i.test(path) ? path : `./${path}`);

export function fileDocument(path: string, lines: DocumentLine[], note?: string): PromptDocument {
  return { name: documentNameOf(path), ...(note && { note }), place: { source: 'after', file: path }, lines };
}

/** Each row is one line, whatever it holds. */
export async function measuredDocument(
  { reader }: OpenChange,
  name: string,
  rows: readonly string[],
): Promise<PromptDocument> {
  const text = rows.map((row) => row.replace(/\s*[\r\n]\s*/g, ' ')).join('\n');
  return { name, place: { source: 'output' }, lines: shownLines(await reader.masker.mask(text)) };
}

export async function measuredSection(
  opened: OpenChange,
  topic: Topic,
  rows: readonly Row[],
  unknowns: string[] = [],
): Promise<Section> {
  const texts = rows.map(({ text }) => text);
  return {
    documents: rows.length > 0 ? [await measuredDocument(opened, topic, texts)] : [],
    facts: rows.flatMap(({ says }, index) => (says ? { topic, says, exhibit: topic, line: index + 1 } : [])),
    unknowns,
  };
}

/** The first lines, as far as they fit. */
export function cutTo(document: PromptDocument, tokens: number): PromptDocument {
  const withLines = (amount: number): PromptDocument => ({ ...document, lines: document.lines.slice(0, amount) });
  let [fits, tooMany] = [0, Math.min(document.lines.length, tokens) + 1];
  while (tooMany - fits > 1) {
    const middle = (fits + tooMany) >> 1;
    if (tokensOf(withLines(middle)) <= tokens) fits = middle;
    else tooMany = middle;
  }
  return withLines(fits);
}
