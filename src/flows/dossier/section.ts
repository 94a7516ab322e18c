import type { GitTree } from '../../adapters/git/tree.ts';
import { isSensitiveFile } from '../../checks/sensitive-files.ts';
import type { Topic } from '../../core/dossier.ts';
import { type Exhibit, type ExhibitLine, linesOf, presentExhibit } from '../../core/exhibit.ts';
import { estimateTokens } from '../../core/seat.ts';
import { shorten } from '../../core/words.ts';
import type { Ground } from '../ground.ts';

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
  exhibits: Exhibit[];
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

export const onlyUnknown = (...unknowns: string[]): Section => ({ exhibits: [], facts: [], unknowns });

export const tokensOf = (exhibit: Exhibit): number => estimateTokens(presentExhibit(exhibit)) + 1;

/** Takes masked text: a secret that has been cut short can no longer be recognised. */
export function shownLines(text: string): ExhibitLine[] {
  if (text === '') return [];
  return linesOf(text).map(({ number, text: line }) => ({ number, text: shorten(line.trimEnd(), LONGEST_LINE) }));
}

/** The only way in which a file's text reaches a dossier. `unread` completes "it is". */
export async function readMasked({ reader }: Ground, tree: GitTree, path: string): Promise<MaskedFile> {
  if (isSensitiveFile(path)) return { unread: 'a file of credentials' };
  const version = await tree.find(path);
  if (!version) return { unread: 'not in the project' };
  const { text, unread } = await reader.content(version);
  return text === undefined ? { unread } : { text: await reader.masker.mask(text) };
}

/** A file called `tests` or `C1` must not pass for the exhibit of that name. */
export const exhibitNameOf = (path: string): string => (/\/|\.[a-z]/i.test(path) ? path : `./${path}`);

export function fileExhibit(path: string, lines: ExhibitLine[], note?: string): Exhibit {
  return { name: exhibitNameOf(path), ...(note && { note }), place: { source: 'after', file: path }, lines };
}

/** Each row is one line, whatever it holds. */
export async function measuredExhibit({ reader }: Ground, name: string, rows: readonly string[]): Promise<Exhibit> {
  const text = rows.map((row) => row.replace(/\s*[\r\n]\s*/g, ' ')).join('\n');
  return { name, place: { source: 'output' }, lines: shownLines(await reader.masker.mask(text)) };
}

export async function measuredSection(
  ground: Ground,
  topic: Topic,
  rows: readonly Row[],
  unknowns: string[] = [],
): Promise<Section> {
  const texts = rows.map(({ text }) => text);
  return {
    exhibits: rows.length > 0 ? [await measuredExhibit(ground, topic, texts)] : [],
    facts: rows.flatMap(({ says }, index) => (says ? { topic, says, exhibit: topic, line: index + 1 } : [])),
    unknowns,
  };
}

/** The first lines, as far as they fit. */
export function cutTo(exhibit: Exhibit, tokens: number): Exhibit {
  const withLines = (amount: number): Exhibit => ({ ...exhibit, lines: exhibit.lines.slice(0, amount) });
  let [fits, tooMany] = [0, Math.min(exhibit.lines.length, tokens) + 1];
  while (tooMany - fits > 1) {
    const middle = (fits + tooMany) >> 1;
    if (tokensOf(withLines(middle)) <= tokens) fits = middle;
    else tooMany = middle;
  }
  return withLines(fits);
}
