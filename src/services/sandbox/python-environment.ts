import { existsSync, realpathSync, statSync } from 'node:fs';
import { delimiter, dirname, join, relative } from 'node:path';
import { isInside } from '../../platform/paths.ts';
import { textAt } from '../../tools/python/environment-stores.ts';
import { findEnvironment, packageFolders } from '../../tools/python/environments.ts';
import type { Stage } from '../../tools/results/runner.ts';

/** Changes when another environment is chosen, or a package is installed into it. */
export function describeEnvironment(liveRoot: string, folder: string, env: Record<string, string>): string[] {
  const found = findEnvironment(liveRoot, folder, env);
  return found ? packageFolders(found).map((path) => `${path} ${statSync(path).mtimeMs}`) : [];
}

/** Activates the person's environment for the stage's folder, and gives its name for the report. */
export function activateEnvironment(
  { root, folder, env }: Stage,
  liveRoot: string,
  own: Stage['env'],
): string | undefined {
  const found = findEnvironment(liveRoot, folder, own);
  if (!found) return undefined;
  const isCarried = isInside(found, liveRoot);
  const prefix = isCarried ? join(root, relative(liveRoot, found)) : found;
  delete env.VIRTUAL_ENV;
  env[existsSync(join(found, 'conda-meta')) ? 'CONDA_PREFIX' : 'VIRTUAL_ENV'] = prefix;
  // The sandbox shows what PATH leads to, so the interpreter behind the environment is listed too.
  const home = /^home *= *(.+)/m.exec(textAt(found, 'pyvenv.cfg'))?.[1];
  const interpreters = home ? [home, dirname(realpathSync(join(found, 'bin/python3')))] : [];
  env.PATH = [join(prefix, 'bin'), env.PATH, ...new Set(interpreters)].join(delimiter);
  // `uv run` would otherwise make an environment of its own, or install into this one.
  Object.assign(env, { UV_NO_SYNC: '1', UV_PROJECT_ENVIRONMENT: prefix });
  return isCarried ? relative(liveRoot, found) : found;
}
