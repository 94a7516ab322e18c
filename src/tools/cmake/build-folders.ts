import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';

/** What a build among the sources leaves there. */
const GENERATED = /^(CMakeCache\.txt|CMakeFiles|CTestTestfile\.cmake)$/;
/** Presets, editors and Conan put builds a level or two down: `build/debug`, `out/build/linux`. */
const HOLDS_BUILDS = /build|^out$/i;

function entriesOf(root: string, folder: string): string[] {
  try {
    return readdirSync(join(root, folder)).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** The folders at or a little below `path` that hold `marker`. */
function foldersWith(
  marker: string,
  root: string,
  path: string,
  depth = HOLDS_BUILDS.test(basename(path)) ? 2 : 0,
): string[] {
  if (existsSync(join(root, path, marker))) return [path];
  return depth === 0 ? [] : entriesOf(root, path).flatMap((inner) => foldersWith(marker, root, inner, depth - 1));
}

const sourcesIn = (root: string, build: string): string[] =>
  entriesOf(root, join(build, '_deps')).filter((path) => /^[\w.+-]+-src$/.test(basename(path)));

/**
 * The parts of an ignored path that a copy may have. A build folder names the person's sources by their whole path,
 * and its programs were made from those, so only its downloads are of use.
 */
export function withoutBuilds(root: string, path: string): string[] {
  if (GENERATED.test(basename(path))) return [];
  const builds = foldersWith('CMakeCache.txt', root, path);
  if (builds.length === 0) return [path];
  if (builds[0] !== path) return entriesOf(root, path).flatMap((inner) => withoutBuilds(root, inner));
  // Entry by entry, since a clone as a whole is never carried.
  const downloads = sourcesIn(root, path).flatMap((source) => entriesOf(root, source));
  return downloads.filter((entry) => basename(entry) !== '.git');
}

/** The downloads that `withoutBuilds` brought to the project in a folder. */
export function fetchedSources(root: string, folder: string): string[] {
  return entriesOf(root, folder)
    .flatMap((path) => foldersWith('_deps', root, path))
    .flatMap((build) => sourcesIn(root, build));
}
