import { diffArrays } from 'diff';
import { envSecrets } from '../../checks/secrets/sensitive-file.ts';
import { type ChangedFile, pathsOf, whatHappenedTo } from '../../core/change.ts';
import type { Report } from '../../core/verdict.ts';
import { changedFiles } from '../../platform/git/diff.ts';
import { type ObjectStore, withObjects } from '../../platform/git/objects.ts';
import type { Repository } from '../../platform/git/repository.ts';
import { readContent } from '../../platform/git/tree.ts';
import type { Masker } from '../../platform/secrets/masker.ts';
import { findSecrets } from '../../platform/secrets/scanner.ts';
import { isSensitiveFile } from '../../platform/secrets/sensitive-files.ts';
import { maskerForShowing } from '../../platform/secrets/showing.ts';

const MOST_FILES = 100;
const MOST_CHARACTERS = { file: 500_000, all: 4_000_000 };
const MOST_EDITS = 2000;

export interface Line {
  number: number;
  text: string;
}

export interface Row {
  before?: Line;
  after?: Line;
  isChanged: boolean;
}

export interface FileDiff {
  path: string;
  oldPath?: string;
  happened: string;
  /** Every line of both versions, with secrets masked. */
  rows: Row[];
  /** Why there are no rows. */
  unshown?: string;
  /** What happened, if no line changed. */
  without: string;
}

export interface Diff {
  files: FileDiff[];
  /** How many more files the change has. */
  more: number;
}

type Sides = [before: string, after: string];

const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/));
const holdsCredentials = (file: ChangedFile): boolean => pathsOf(file).some(isSensitiveFile);

/** The unmasked lines are compared, so that one secret in place of another still shows as an edit. */
function rowsOf(sides: Sides, masked: Sides): Row[] | undefined {
  const [old, now] = [linesOf(sides[0]), linesOf(sides[1])];
  const isWhole = old.length === 0 || now.length === 0;
  const parts = isWhole
    ? [{ removed: now.length === 0, added: now.length > 0, count: old.length + now.length }]
    : diffArrays(old, now, { maxEditLength: MOST_EDITS });
  if (!parts) return undefined;
  const numbered = (text: string): ArrayIterator<Line> =>
    linesOf(text)
      .map((line, index) => ({ number: index + 1, text: line }))
      .values();
  const [before, after] = [numbered(masked[0]), numbered(masked[1])];
  const rows: Row[] = [];
  let unpaired = 0;
  for (const { added, removed, count } of parts) {
    for (let left = count; left > 0; left--) {
      const partner = added ? rows[unpaired++] : undefined;
      if (partner) partner.after = after.next().value;
      else
        rows.push({
          before: added ? undefined : before.next().value,
          after: removed ? undefined : after.next().value,
          isChanged: added || removed,
        });
    }
    if (!removed) unpaired = rows.length;
  }
  return rows;
}

/** Teaches the masker as it reads, since a secret of one file may stand bare in another. */
async function readSides(
  objects: ObjectStore,
  file: ChangedFile,
  masker: Masker,
  room: number,
): Promise<Sides | string> {
  const sides: Sides = ['', ''];
  for (const [index, version] of [file.before, file.after].entries()) {
    if (!version) continue;
    const { text, unread } = await readContent(objects, version);
    if (text === undefined) return `It is ${unread}.`;
    if (text.length > room) return 'It is too long to show here.';
    for (const { value } of await findSecrets(text, version.path)) masker.remember(value);
    if (holdsCredentials(file)) for (const value of envSecrets(text)) masker.remember(value);
    sides[index] = text;
  }
  return holdsCredentials(file) ? 'Files of this kind hold credentials, so its lines are never shown.' : sides;
}

const MODES: Record<string, string> = { 100644: 'a plain file', 100755: 'executable', 120000: 'a link' };

function happenedTo(file: ChangedFile): string {
  const { before, after } = file;
  if (!before || !after || before.mode === after.mode) return whatHappenedTo(file);
  return `${whatHappenedTo(file)}, and is now ${MODES[after.mode] ?? 'a submodule'}`;
}

function unseenEdit([before, after]: Sides): string {
  if (`${before}${after}`.includes('\ufffd'))
    return 'It is not UTF-8, so an edit of its other characters cannot be shown.';
  return `No line changed, apart from ${before === after ? 'a byte order mark' : 'line endings'}.`;
}

function withoutLines({ before, after }: ChangedFile, sides: Sides | string): string {
  if (!before || !after) return before ? 'The file was empty.' : 'The file is empty.';
  if (before.id !== after.id) return typeof sides === 'string' ? sides : unseenEdit(sides);
  const mode = before.mode !== after.mode && `its mode changed from ${before.mode} to ${after.mode}`;
  return `Its content is the same: ${[before.path !== after.path && 'it was renamed', mode].filter(Boolean).join(', and ')}.`;
}

async function compare(file: ChangedFile, sides: Sides | string, masker: Masker): Promise<FileDiff> {
  const names = {
    path: file.path,
    oldPath: file.before?.path,
    happened: happenedTo(file),
    without: withoutLines(file, sides),
  };
  if (typeof sides === 'string') return { ...names, rows: [], unshown: sides };
  const rows = rowsOf(sides, [await masker.mask(sides[0]), await masker.mask(sides[1])]);
  return rows ? { ...names, rows } : { ...names, rows: [], unshown: 'Too many of its lines changed to show here.' };
}

/** The change that a verdict judged, with the cited files first. Undefined once git has pruned either end. */
export async function readDiff(repository: Repository, report: Report): Promise<Diff | undefined> {
  return withObjects(repository, async (objects) => {
    const base = report.base ?? repository.emptyTree;
    if (!(await objects.read(base)) || !(await objects.read(report.tree))) return undefined;
    const cited = new Set(report.findings.flatMap((one) => [one, ...one.evidence].map(({ file }) => file)));
    const rank = (file: ChangedFile): number => (pathsOf(file).some((path) => cited.has(path)) ? 0 : 1);
    const all = (await changedFiles(repository, base, report.tree)).sort((a, b) => rank(a) - rank(b));
    const masker = await maskerForShowing(repository.root);
    const read: [ChangedFile, Sides | string][] = [];
    let room = MOST_CHARACTERS.all;
    for (const file of all.slice(0, MOST_FILES)) {
      const sides = await readSides(objects, file, masker, Math.min(room, MOST_CHARACTERS.file));
      if (typeof sides !== 'string') room -= sides[0].length + sides[1].length;
      read.push([file, sides]);
    }
    const files = await Promise.all(read.map(([file, sides]) => compare(file, sides, masker)));
    return { files, more: all.length - files.length };
  });
}
