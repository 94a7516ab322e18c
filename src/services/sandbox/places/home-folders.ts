import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { isInside } from '../../../platform/paths.ts';
import { hiddenFolders } from '../../../platform/sandbox/bubblewrap.ts';

/** The folders outside a project that its tools expect to write to, by their real paths. */
export interface HomeFolders {
  /** Homes, and tools' folders that lie in none. They exist, and none holds another. */
  outermost: string[];
  /** These need not exist. */
  ofTools: string[];
}

/** An overlay of the home covers every tool. This list serves where there is none, or one of these is a link. */
const IN_HOME = `.cache .config .local/share .local/state .gradle .m2 .ivy2 .sbt .kotlin .konan .android .npm .yarn .bun
  .deno .pnpm-store .node-gyp .composer .bundle .gem .dotnet .nuget .cargo go .conda .virtualenvs .mix .hex .pub-cache
  Library/Caches`;
const MOVED_BY = `XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME GRADLE_USER_HOME MAVEN_USER_HOME
  UV_CACHE_DIR UV_PYTHON_INSTALL_DIR UV_TOOL_DIR UV_PROJECT_ENVIRONMENT PIP_CACHE_DIR POETRY_CACHE_DIR POETRY_DATA_DIR
  POETRY_VIRTUALENVS_PATH HATCH_CACHE_DIR HATCH_DATA_DIR PDM_CACHE_DIR PIPENV_CACHE_DIR WORKON_HOME npm_config_cache
  NPM_CONFIG_CACHE npm_config_store_dir PNPM_HOME COREPACK_HOME YARN_CACHE_FOLDER YARN_GLOBAL_FOLDER BUN_INSTALL
  BUN_INSTALL_CACHE_DIR DENO_DIR COMPOSER_HOME COMPOSER_CACHE_DIR BUNDLE_USER_HOME BUNDLE_PATH GEM_HOME DOTNET_CLI_HOME
  NUGET_PACKAGES CARGO_HOME GOPATH GOMODCACHE CCACHE_DIR`;

/** Also for a path that does not exist yet. */
export function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));
}

/** Java asks the system for the home, whatever HOME says, unless it is given one. */
export function homesOf(env: Record<string, string>): string[] {
  const options = [env.MAVEN_OPTS, env.GRADLE_OPTS, env.JAVA_TOOL_OPTIONS].join(' ');
  const named = [homedir(), ...Array.from(options.matchAll(/-Duser\.home=(\S+)/g), ([, path = '']) => path)];
  try {
    return [...named, userInfo().homedir];
  } catch {
    // A container may run as a user that the system does not know.
    return named;
  }
}

const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)));

/** Nothing inside `own` is listed. */
export function homeFolders(env: Record<string, string>, own: readonly string[]): HomeFolders {
  const real = (paths: string[]): string[] =>
    [...new Set(paths.filter((path) => isAbsolute(path)).map(realPathOf))].filter(
      (path) => !own.some((folder) => isInside(path, folder)),
    );
  const allHomes = real(homesOf(env)).filter((path) => existsSync(path));
  const ofTools = real([
    ...allHomes.flatMap((home) => IN_HOME.split(/\s+/).map((name) => join(home, name))),
    ...MOVED_BY.split(/\s+/).flatMap((name) => env[name]?.split(delimiter) ?? []),
  ]);
  const hidden = hiddenFolders(env);
  // A command makes a missing folder for itself in one that is emptied.
  const needed = ofTools.filter((path) => existsSync(path) || !hidden.some((folder) => isInside(path, folder)));
  const wouldShowHidden = (path: string): boolean =>
    hidden.includes(path) || hiddenFolders({}).some((folder) => isInside(folder, path));
  const candidates = [...new Set([...allHomes, ...needed.map(nearestExisting)])].filter(
    (path) => statSync(path).isDirectory() && !wouldShowHidden(path),
  );
  const covers = (outer: string, path: string): boolean =>
    outer !== path &&
    isInside(path, outer) &&
    !hidden.some((folder) => isInside(path, folder) && isInside(folder, outer));
  return { outermost: candidates.filter((path) => !candidates.some((outer) => covers(outer, path))), ofTools };
}
