import type { ChangedFile } from '../../core/change.ts';
import { pathsOf } from '../../core/change.ts';
import type { GitTree } from '../../platform/git/tree.ts';
import { mark } from '../../tools/results/injected/shared/marks.ts';
import type { Reach } from '../../tools/results/test-run.ts';
import type { ChangeReader } from '../change-reader.ts';
import { isCache } from '../sandbox/ignored-files.ts';
import { Touches } from './touches.ts';
import { fileOfUnit } from './units.ts';

/** The units that a change cannot reach, or why it may reach them all. */
export interface Selection {
  unreached: string[];
  /** The test files that the change reaches, the closest first. */
  first?: string[];
  whyAll?: string;
  /** Units that run whatever changes, by what they do. */
  always?: Map<string, number>;
}

export const everything = (whyAll: string): Selection => ({ unreached: [], whyAll });

const isToolState = (path: string): boolean =>
  path.split('/').some((name) => isCache(name) || /\.(egg|dist)-info$/.test(name));

/** Why a mark stands for more than can be seen. An ignored file may have been built from any source. */
function doubtIn(each: string, isAccountedFor: (path: string) => boolean): string | undefined {
  const [kind, path = ''] = each.split('\t');
  if (kind === 'opaque') return path;
  return kind === 'listed' || isAccountedFor(path) || isToolState(path)
    ? undefined
    : 'use files that git does not hold';
}

/** `single` are ignored files that cannot differ from when the tests were recorded. */
export async function selectByReach(
  reader: ChangeReader,
  reach: Reach,
  tree: GitTree,
  files: readonly ChangedFile[],
  single: readonly string[],
): Promise<Selection> {
  const touches = new Touches(reader, tree, reach);
  for (const file of files) if (!(await touches.add(file))) return everything(`${file.path} may affect any test`);
  const paths = new Set([...(await tree.paths()), ...files.flatMap(pathsOf), ...single]);
  const doubts = reach.marks.map((each) => doubtIn(each, (path) => paths.has(path)));
  const isTouched = reach.marks.map((each) => touches.marks.has(each));
  for (const place of reach.shared) {
    const [kind, path = ''] = reach.marks[place]?.split('\t') ?? [];
    if (doubts[place]) return everything(`the steps that all tests share ${doubts[place]}`);
    if (isTouched[place] && (kind === 'read' || !touches.testFiles.has(path)))
      return everything(`all tests share what changed in ${path || 'the top folder'}`);
  }

  const units = Object.entries(reach.units).sort(([, left], [, right]) => left.length - right.length);
  const closeness = new Map<string, number>();
  const always = new Map<string, number>();
  const unreached = new Set<string>();
  const changed = new Set(files.map(({ path }) => path));
  for (const [unit, places] of units) {
    const file = fileOfUnit(unit);
    const touched = places.filter((place) => isTouched[place]).length;
    const doubt = places.map((place) => doubts[place]).find(Boolean);
    if (touched > 0 || changed.has(file) || touches.testFiles.has(file))
      closeness.set(file, Math.max(closeness.get(file) ?? 0, changed.has(file) ? 2 : touched / places.length));
    else if (doubt) always.set(doubt, (always.get(doubt) ?? 0) + 1);
    else unreached.add(unit);
  }
  for (const path of touches.edited) {
    const loads = [mark('loaded', path), mark('any', path)].map((each) => reach.marks.indexOf(each));
    const loaders = units.filter(([, places]) => loads.some((place) => places.includes(place))).map(([unit]) => unit);
    if (loaders.every((unit) => unreached.has(unit))) unreached.delete(loaders[0] ?? '');
  }
  const first = [...closeness].sort(([, left], [, right]) => right - left).map(([file]) => file);
  return { unreached: [...unreached], first, always };
}
