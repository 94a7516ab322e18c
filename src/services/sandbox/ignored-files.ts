import { existsSync, lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { withoutBuilds } from '../../tools/cmake/build-folders.ts';

/** Something that git ignores and commands may need, such as installed dependencies or generated code. */
export interface Carried {
  /** Its place in the copy. */
  path: string;
  source: string;
  /** The checkout that its links were made for. */
  owner: string;
}

const CACHE_NAME =
  /^(__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.coverage|\.nyc_output|\.turbo|\.gradle|\.eslintcache|\.DS_Store)$|\.(pyc|tsbuildinfo)$/;
/** These builds go by file times, and would take the person's compiled code for the copy's. */
const BUILD_FOLDERS: Record<string, string[]> = {
  target: ['Cargo.toml', 'pom.xml'],
  build: ['build.gradle', 'build.gradle.kts'],
};

export function isCache(path: string): boolean {
  const name = basename(path);
  if (CACHE_NAME.test(name) || /\/node_modules\/\.(cache|vite|vite-temp|vitest)$/.test(path)) return true;
  if (name === 'bin' || name === 'obj') return namesIn(dirname(path)).some((other) => /\.(cs|fs|vb)proj$/.test(other));
  return (
    Object.hasOwn(BUILD_FOLDERS, name) &&
    (BUILD_FOLDERS[name] ?? []).some((manifest) => existsSync(join(dirname(path), manifest)))
  );
}

/** A cache that ignores itself, with a `.gitignore` of its own, is listed by git entry by entry. */
function isInCache(root: string, path: string): boolean {
  return path !== '.' && (isCache(join(root, path)) || isInCache(root, dirname(path)));
}

/** A worktree inside another checkout often has no packages of its own, and Node finds those further up. */
function packagesAbove(root: string): Carried[] {
  if (existsSync(join(root, 'node_modules')) || !existsSync(join(root, 'package.json'))) return [];
  for (let owner = dirname(root); owner !== dirname(owner); owner = dirname(owner)) {
    const source = join(owner, 'node_modules');
    if (existsSync(source)) return [{ path: 'node_modules', source: realpathSync(source), owner }];
  }
  return [];
}

export function planCarry(root: string, ignored: readonly string[]): Carried[] {
  const own = ignored
    .map((entry) => entry.replace(/\/$/, ''))
    .flatMap((path) => withoutBuilds(root, path))
    .filter((path) => !isInCache(root, path) && existsSync(join(root, path)) && !existsSync(join(root, path, '.git')))
    .map((path) => ({ path, source: realpathSync(join(root, path)), owner: root }));
  return [...own, ...packagesAbove(root)];
}

/** Shallow entries first, so that a caller who stops early has seen the most telling ones. */
export function* walk(roots: readonly string[]): Generator<{ path: string; stats: Stats }> {
  const folders: string[] = [];
  function* visit(paths: readonly string[]): Generator<{ path: string; stats: Stats }> {
    for (const path of paths) {
      const stats = isCache(path) ? undefined : lstatSync(path, { throwIfNoEntry: false });
      if (stats?.isDirectory()) folders.push(path);
      if (stats) yield { path, stats };
    }
  }
  yield* visit(roots);
  for (const folder of folders) yield* visit(namesIn(folder).map((name) => `${folder}/${name}`));
}

/** A folder that the person cannot read, such as a container's data, is of no use to their tests either. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
