import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { findOnPath, isInside } from '../../../platform/paths.ts';
import { isEnvironment } from '../../../tools/python/environments.ts';
import { downloadFolders } from '../environment.ts';
import type { Carried } from '../ignored-files.ts';

// What code that a model wrote may see. Each is a list of what is let in, so that a secret of a new kind stays out.
const SYSTEM = /^(usr|s?bin|lib(x?32|64)?|etc|opt|nix|gnu|snap|dev|proc|sys)$/;
const KEYS_IN_SYSTEM = ['/etc/ssh', '/etc/ssl/private'];

const VARIABLES =
  /^(PATH|HOME|USER|LOGNAME|LANG|LC_\w+|TZ|LD_LIBRARY_PATH|(PYTHON|NODE_|GEM_)PATH|VIRTUAL_ENV|CONDA_PREFIX|GO(ROOT|PATH|MODCACHE|TOOLCHAIN)|(JAVA|CARGO|RUSTUP|GRADLE_USER|GEM|VOLTA)_HOME|RUSTUP_TOOLCHAIN|(PYENV|RBENV)_(ROOT|VERSION)|DOTNET_ROOT|NUGET_PACKAGES)$/;

/** Of the folder above a `bin` or `shims`, which may be `~/.cargo` or `~/.local` and hold logins too. */
const PARTS_OF_A_PREFIX =
  'lib lib64 libexec include conf jmods release pkg src go.env VERSION pyvenv.cfg conda-meta versions version installs tools';
const PROGRAMS = ['node', 'python3', 'go', 'cargo', 'java', 'mvn', 'gradle', 'ruby', 'php', 'bun'];

export const sealedEnvironment = (env: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(env).filter(([name]) => VARIABLES.test(name)));

export const isDependency = ({ path, source }: Carried): boolean =>
  /(^|\/)(node_modules|vendor(\/bundle)?)$/.test(path) || isEnvironment(source);

export function outsideTheSystem(): string[] {
  const folders = readdirSync('/', { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return [...folders.flatMap(({ name }) => (SYSTEM.test(name) ? [] : `/${name}`)), ...KEYS_IN_SYSTEM];
}

/** The programs on the PATH with their libraries, and the packages that their managers keep. Never a home itself. */
export function toolchainFolders(env: Record<string, string>, homes: string[], own: string[]): string[] {
  const programs = [process.execPath, ...PROGRAMS.flatMap((name) => findOnPath(name, env.PATH) ?? [])];
  const onPath = [...(env.PATH ?? '').split(delimiter), ...programs.map((path) => dirname(realpathSync(path)))];
  const prefixes = onPath.filter((path) => /\/(bin|shims)$/.test(path)).map((path) => dirname(path));
  const home = env.HOME ?? homedir();
  const wanted = [
    ...onPath,
    ...prefixes
      .filter((prefix) => !homes.includes(prefix))
      .flatMap((prefix) => PARTS_OF_A_PREFIX.split(' ').map((part) => join(prefix, part))),
    ...downloadFolders(env, home, 'go cargo mvn gradle dotnet'),
    env.RUSTUP_HOME ?? join(home, '.rustup'),
  ];
  const isEmptied = (path: string): boolean =>
    !SYSTEM.test(path.split('/')[1] ?? '') || homes.some((folder) => isInside(path, folder));
  const isPrivate = (path: string): boolean =>
    own.some((folder) => isInside(path, folder)) || [...homes, ...own].some((folder) => isInside(folder, path));
  const shown = [...new Set(wanted)].filter(
    (path) => isAbsolute(path) && existsSync(path) && isEmptied(path) && !isPrivate(path),
  );
  return shown.filter((path) => !shown.some((outer) => outer !== path && isInside(path, outer)));
}
