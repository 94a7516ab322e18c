import { estimateTokens } from '../../core/seat.ts';
import { shorten } from '../../core/words.ts';
import type { GitTree } from '../../platform/git/tree.ts';
import { isSensitiveFile } from '../../platform/secrets/sensitive-files.ts';
import type { ChangeReader } from '../change-reader.ts';
import type { DocumentLine, PromptDocument } from '../models/prompt-document.ts';
import { linesOf, presentDocument } from '../models/prompt-document.ts';

export type MaskedFile = { text: string; unread?: undefined } | { text?: undefined; unread: string };

const LONGEST_LINE = 1000;

export const tokensOf = (document: PromptDocument): number => estimateTokens(presentDocument(document)) + 1;

/** Takes masked text: a secret that has been cut short can no longer be recognised. */
export function shownLines(text: string): DocumentLine[] {
  if (text === '') return [];
  return linesOf(text).map(({ number, text: line }) => ({ number, text: shorten(line.trimEnd(), LONGEST_LINE) }));
}

/** The only way in which a file's text reaches a dossier. `unread` completes "it is". */
export async function readMasked(
  { reader }: { reader: ChangeReader },
  tree: GitTree,
  path: string,
): Promise<MaskedFile> {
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
  { reader }: { reader: ChangeReader },
  name: string,
  rows: readonly string[],
): Promise<PromptDocument> {
  const text = rows.map((row) => row.replace(/\s*[\r\n]\s*/g, ' ')).join('\n');
  return { name, place: { source: 'output' }, lines: shownLines(await reader.masker.mask(text)) };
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
