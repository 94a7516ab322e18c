import { diffArrays } from 'diff';
import { type ChangedFile, type FileVersion, whatHappenedTo } from '../../core/change.ts';
import { blankComments } from '../../languages/blank-comments.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import { type DocumentLine, linesOf, type PromptDocument } from '../../services/models/prompt-document.ts';

const WHOLE_FILE_LINES = 300;
const CONTEXT_LINES = 20;
const WHOLE_FUNCTION_LINES = 200;
/** No person writes or reads a longer line. */
const LONGEST_LINE = 10_000;
/** The search grows with the square of this, and a file with more edits is as good as new. */
const MOST_EDITS = 4000;

export type Shown = { lines: DocumentLine[]; keepsComments: boolean; unread?: undefined } | { unread: string };

/** One version of a file as a model may see it: no comments and no secrets. */
export async function showFile(reader: ChangeReader, version: FileVersion | undefined): Promise<Shown> {
  if (!version) return { lines: [], keepsComments: false };
  const { text, unread } = await reader.content(version);
  if (text === undefined) return { unread: `it is ${unread}` };
  if (text.split('\n').some(({ length }) => length > LONGEST_LINE)) return { unread: 'it is minified or generated' };
  const code = await blankComments(version.path, text);
  const lines = text === '' ? [] : linesOf(await reader.masker.mask(code ?? text));
  return { lines: lines.map((line) => ({ ...line, text: line.text.trimEnd() })), keepsComments: code === undefined };
}

/** An empty line is never a change, since a blanked comment leaves one. */
export function markChanges(before: DocumentLine[], after: DocumentLine[]): DocumentLine[] {
  const comparator = (a: DocumentLine, b: DocumentLine): boolean => a.text === b.text;
  const hunks = diffArrays(before, after, { comparator, maxEditLength: MOST_EDITS }) ?? [
    { removed: true, added: false, value: before },
    { removed: false, added: true, value: after },
  ];
  return hunks.flatMap(({ added, removed, value }) =>
    value.flatMap((line): DocumentLine | [] => {
      if (line.text === '') return removed ? [] : line;
      return removed ? { ...line, mark: '-' } : added ? { ...line, mark: '+' } : line;
    }),
  );
}

/** The lines within `reach` of one that is wanted. */
function around(lines: DocumentLine[], isWanted: (line: DocumentLine) => boolean, reach: number): DocumentLine[] {
  const kept = lines.map(() => false);
  for (const [index, line] of lines.entries())
    if (isWanted(line)) kept.fill(true, Math.max(0, index - reach), index + reach + 1);
  return lines.filter((_, index) => kept[index]);
}

/** A small file whole. Of a large one, each edit with its function and the lines around, and each line that is sought. */
export async function fileDocument(
  reader: ChangeReader,
  file: ChangedFile,
  lines: DocumentLine[],
  isSought: (line: DocumentLine) => boolean = () => false,
): Promise<PromptDocument> {
  const document = {
    name: file.path,
    note: whatHappenedTo(file),
    place: { source: 'after', file: file.path },
  } as const;
  if (lines.length <= WHOLE_FILE_LINES) return { ...document, lines };
  const near = new Set([
    ...around(lines, ({ mark }) => mark !== undefined, CONTEXT_LINES),
    ...around(lines, isSought, 2),
  ]);
  const edited = lines.filter(({ mark }) => mark === '+').map(({ number }) => number);
  const functions = ((await reader.parse(file.after))?.model.functions ?? []).filter(
    ({ line, endLine }) =>
      endLine - line < WHOLE_FUNCTION_LINES && edited.some((number) => number >= line && number <= endLine),
  );
  const isInFunction = ({ number }: DocumentLine): boolean =>
    functions.some(({ line, endLine }) => number >= line && number <= endLine);
  return { ...document, lines: lines.filter((line) => near.has(line) || isInFunction(line)) };
}
