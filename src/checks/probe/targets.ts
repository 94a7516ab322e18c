import type { ChangedFile, FileVersion } from '../../core/change.ts';
import type { LeftOut } from '../../core/verdict.ts';
import { isBreakable, languageOf } from '../../languages/language-of.ts';
import type { ParsedFile } from '../../languages/model/source-model.ts';
import { isWithin } from '../../languages/model/source-text.ts';
import type { Break } from '../../languages/mutators/index.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import type { ProductFunction } from '../tests/edited-tests.ts';
import { isBesideProduct } from './beside-product.ts';

/** One break of one file. */
export interface Target extends Break {
  file: ParsedFile;
  version: FileVersion;
}

const GENERATED = /@generated\b|\bgenerated\b.*\bdo not edit\b/i;

/** The first of every list, then the second of every list, and so on. */
function inTurns<T>(lists: readonly T[][]): T[] {
  return lists
    .flatMap((list) => list.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}

/** The middle, then the middle of each half, so that any start of the result covers the list evenly. */
function byHalves<T>(items: readonly T[]): T[] {
  if (items.length < 2) return [...items];
  const middle = items.length >> 1;
  return [items[middle] as T, ...inTurns([byHalves(items.slice(0, middle)), byHalves(items.slice(middle + 1))])];
}

function spreadOverLines(targets: readonly Target[]): Target[] {
  const byLine = new Map<number, Target[]>();
  for (const target of targets) byLine.set(target.line, [...(byLine.get(target.line) ?? []), target]);
  return inTurns(byHalves([...byLine.values()]));
}

/** A file's breaks, or the reason for leaving it out. */
async function targetsIn(
  reader: ChangeReader,
  before: FileVersion | undefined,
  version: FileVersion,
): Promise<Target[] | string> {
  if (!isBreakable(languageOf(version.path))) return 'the probe does not know its language';
  if (await isBesideProduct(reader, version)) return 'the probe skips scripts, examples and vendored code';
  const file = await reader.parse(version);
  if (!file || file.model.syntaxErrorLine) return 'the probe could not parse it';
  if (GENERATED.test(file.text.slice(0, 500))) return 'the probe skips generated code';
  const { findBreaks } = await import('../../languages/mutators/index.ts');
  return findBreaks(file, (await reader.text(before)) ?? '').map((found) => ({ ...found, file, version }));
}

/** Every possible break, in the order of trying: the files take turns, and so do the lines of each. */
export async function findTargets(
  reader: ChangeReader,
  files: readonly ChangedFile[],
): Promise<{ targets: Target[]; leftOut: LeftOut[] }> {
  const byFile: Target[][] = [];
  const leftOut: LeftOut[] = [];
  for (const { path, before, after } of files) {
    if (after?.kind !== 'file' || reader.roleOf(path) !== 'source') continue;
    const found = await targetsIn(reader, before, after);
    if (typeof found === 'string') leftOut.push({ item: path, reason: found });
    else if (found.length > 0) byFile.push(spreadOverLines(found));
  }
  return { targets: inTurns(byHalves(byFile)), leftOut };
}

/** The breaks in these functions, changed or not. The functions take turns, in their order. */
export async function targetsWithin(reader: ChangeReader, functions: readonly ProductFunction[]): Promise<Target[]> {
  const byFile = new Map<string, Target[]>();
  for (const path of new Set(functions.map(({ file }) => file.path))) {
    const version = await reader.after.find(path);
    const found = version ? await targetsIn(reader, undefined, version) : [];
    byFile.set(path, typeof found === 'string' ? [] : found);
  }
  const within = (declared: ProductFunction): Target[] =>
    spreadOverLines(byFile.get(declared.file.path)?.filter((target) => isWithin(target, declared)) ?? []);
  return [...new Set(inTurns(functions.map(within)))];
}

export function brokenText({ file, start, end, text }: Target): string {
  return file.text.slice(0, start) + text + file.text.slice(end);
}
