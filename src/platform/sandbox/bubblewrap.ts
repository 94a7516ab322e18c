import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, delimiter, dirname } from 'node:path';
import { findOnPath, isInside } from '../paths.ts';

export interface Mount {
  /** Writes to an overlay are seen by the command and then thrown away. */
  kind: 'read' | 'write' | 'overlay';
  source: string;
  target: string;
}

export interface Enclosure {
  copy: string;
  /** The copy is mounted at the repository's own path, so that absolute links and editable installs lead to it. */
  root: string;
  stateHome: string;
  mounts: Mount[];
  /** Folders that stay in sight even where they lie in a private one. */
  readable: readonly string[];
  network: boolean;
  env: Record<string, string>;
}

export type Bubblewrap = { program: string; canOverlay: boolean } | { program?: undefined; why: string };

/** Emptied, because they hold the sockets of agents, daemons and container engines, and other runs' files. */
const PRIVATE_FOLDERS = ['/tmp', '/var/tmp', '/run'];
/** On GitHub's runners, a checkout keeps its token in RUNNER_TEMP. */
const tokenFolders = ({ RUNNER_TEMP }: Record<string, string>): string[] =>
  RUNNER_TEMP?.startsWith('/') ? [RUNNER_TEMP] : [];
const ISOLATION = [
  '--unshare-all',
  '--die-with-parent',
  '--cap-drop',
  'ALL',
  '--ro-bind',
  '/',
  '/',
  '--dev',
  '/dev',
  '--proc',
  '/proc',
];

function mountArguments({ kind, source, target }: Mount): string[] {
  if (kind === 'overlay') return ['--overlay-src', source, '--tmp-overlay', target];
  return [kind === 'read' ? '--ro-bind' : '--bind', source, target];
}

/** Overlays need bubblewrap 0.11 and a file system that allows them, so they are tried on a folder that will need one. */
export function findBubblewrap(overlaySample: string | undefined): Bubblewrap {
  const program = findOnPath('bwrap', process.env.PATH);
  if (!program) return { why: process.platform === 'linux' ? 'bubblewrap is not installed' : 'bubblewrap needs Linux' };
  const attempt = (extra: string[]) => spawnSync(program, [...ISOLATION, ...extra, '--', 'true'], { encoding: 'utf8' });
  if (
    overlaySample &&
    attempt(mountArguments({ kind: 'overlay', source: overlaySample, target: overlaySample })).status === 0
  ) {
    return { program, canOverlay: true };
  }
  const { status, stderr, error } = attempt([]);
  return status === 0
    ? { program, canOverlay: false }
    : { why: `bubblewrap does not work here (${error?.message ?? stderr.trim()})` };
}

/** Toolchains and homes that happen to live in an emptied folder. */
function neededFromPrivateFolders(env: Record<string, string>, readable: readonly string[]): string[] {
  const programs = (env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => (/^\.?s?bin$/.test(basename(folder)) ? [dirname(folder), folder] : [folder]));
  const libraries = [env.PYTHONPATH, env.NODE_PATH].flatMap((list) => list?.split(delimiter) ?? []);
  const homes = [env.HOME, env.CARGO_HOME, env.RUSTUP_HOME, env.GOPATH, env.GOMODCACHE, env.JAVA_HOME].flatMap(
    (home) => home ?? [],
  );
  return [...new Set([...programs, ...libraries, ...homes, ...readable])].filter(
    (path) =>
      [...PRIVATE_FOLDERS, ...tokenFolders(env)].some((folder) => path !== folder && isInside(path, folder)) &&
      existsSync(path),
  );
}

export function enclose(
  program: string,
  { copy, root, stateHome, mounts, readable, network, env }: Enclosure,
  argv: string[],
): string[] {
  const needed = neededFromPrivateFolders(env, readable).filter(
    (path) => !isInside(path, root) && !isInside(path, stateHome),
  );
  const isOwn = ({ target }: Mount): boolean => isInside(target, root) || isInside(target, stateHome);
  const liesWithTokens = (path: string): boolean =>
    tokenFolders(env).some((folder) => path !== folder && isInside(path, folder));
  const emptied = (folders: string[]): string[] =>
    folders.filter((path) => existsSync(path)).flatMap((path) => ['--tmpfs', path]);
  const shown = (folders: string[]): string[] => folders.flatMap((path) => ['--ro-bind', path, path]);
  return [
    program,
    ...ISOLATION,
    ...emptied(PRIVATE_FOLDERS),
    ...(network ? ['--share-net', '--ro-bind-try', '/run/systemd/resolve', '/run/systemd/resolve'] : []),
    ...shown(needed.filter((path) => !liesWithTokens(path))),
    // After those, since one of them may hold it.
    ...emptied(tokenFolders(env)),
    ...shown(needed.filter(liesWithTokens)),
    // First, so that a writable folder above the repository or the state opens neither.
    ...mounts.filter((mount) => !isOwn(mount)).flatMap(mountArguments),
    ...['--bind', copy, root, '--tmpfs', stateHome],
    ...mounts.filter(isOwn).flatMap(mountArguments),
    ...['--chdir', root, '--', ...argv],
  ];
}
