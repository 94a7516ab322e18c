import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { findOnPath, isInside, removeTree } from '../paths.ts';
import type { Enclosure, Mount } from './enclosure.ts';
import { nest, type OverlayMethod, overlayArguments, prepareLayer } from './overlays.ts';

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

export const hiddenFolders = (env: Record<string, string>): string[] => [...PRIVATE_FOLDERS, ...tokenFolders(env)];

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
    (path) => hiddenFolders(env).some((folder) => path !== folder && isInside(path, folder)) && existsSync(path),
  );
}

function layOut(
  { copy, root, stateHome, emptied: further = [], home, mounts, readable, network, env }: Enclosure,
  mount: (mount: Mount) => string[],
): string[] {
  const needed = neededFromPrivateFolders(env, readable)
    .filter((path) => !isInside(path, root) && !isInside(path, stateHome))
    .map((path): Mount => ({ kind: 'read', source: path, target: path }));
  const shown = [...needed, ...home];
  const isOwn = ({ target }: Mount): boolean => isInside(target, root) || isInside(target, stateHome);
  const liesWithTokens = ({ target }: Mount): boolean =>
    tokenFolders(env).some((folder) => target !== folder && isInside(target, folder));
  const emptied = (folders: string[]): string[] =>
    folders.filter((path) => existsSync(path)).flatMap((path) => ['--tmpfs', path]);
  return [
    ...emptied([...PRIVATE_FOLDERS, ...further]),
    ...(env.XDG_RUNTIME_DIR?.startsWith('/run/') ? ['--dir', env.XDG_RUNTIME_DIR] : []),
    ...(network ? ['--share-net', '--ro-bind-try', '/run/systemd/resolve', '/run/systemd/resolve'] : []),
    ...shown.filter((each) => !liesWithTokens(each)).flatMap(mount),
    // After those, since one of them may hold it.
    ...emptied(tokenFolders(env)),
    ...shown.filter(liesWithTokens).flatMap(mount),
    // First, so that a writable folder above the repository or the state opens neither.
    ...mounts.filter((each) => !isOwn(each)).flatMap(mount),
    ...['--bind', copy, root, '--tmpfs', stateHome],
    ...mounts.filter(isOwn).flatMap(mount),
    ...['--chdir', root],
  ];
}

/** A bubblewrap that has been seen to work here. */
export class Bubblewrap {
  readonly #program: string;
  #method: OverlayMethod | undefined;

  private constructor(program: string) {
    this.#program = program;
  }

  /** Or why there is none. */
  static find(): Bubblewrap | string {
    const program = findOnPath('bwrap', process.env.PATH);
    if (!program) return process.platform === 'linux' ? 'bubblewrap is not installed' : 'bubblewrap needs Linux';
    const { status, stderr, error } = spawnSync(program, [...ISOLATION, '--', 'true'], { encoding: 'utf8' });
    return status === 0
      ? new Bubblewrap(program)
      : `bubblewrap does not work here (${error?.message ?? stderr.trim()})`;
  }

  /** Whether an overlay works depends on the kernel, on both file systems and on mounts below, so each is tried. */
  overlayable(folders: readonly string[], scratch: string): string[] {
    if (folders.length === 0 || this.#tryOverlays(folders, scratch)) return [...folders];
    return folders.length === 1 ? [] : folders.filter((folder) => this.#tryOverlays([folder], scratch));
  }

  enclose(enclosure: Enclosure, argv: string[]): string[] {
    const layout = layOut(enclosure, (mount) =>
      mount.kind === 'overlay'
        ? overlayArguments(mount, this.#method)
        : [mount.kind === 'read' ? '--ro-bind' : '--bind', mount.source, mount.target],
    );
    return this.#command([...enclosure.home, ...enclosure.mounts], this.#method, [...layout, '--', ...argv]);
  }

  #command(mounts: readonly Mount[], method: OverlayMethod | undefined, args: string[]): string[] {
    const overlays = mounts.filter((mount) => mount.kind === 'overlay');
    overlays.forEach(prepareLayer);
    return method === 'nested' && overlays.length > 0
      ? nest(this.#program, overlays, [...ISOLATION, ...args])
      : [this.#program, ...ISOLATION, ...args];
  }

  #tryOverlays(folders: readonly string[], scratch: string): boolean {
    const overlays = folders.map(
      (source, index) =>
        ({ kind: 'overlay', source, target: `/tmp/${index}`, layer: join(scratch, `${index}`) }) as const,
    );
    // An overlay that cannot use its layer is mounted all the same, but for reading only.
    const write = ['/bin/sh', '-c', 'for folder in /tmp/*; do : >"$folder/.readback-trial" || exit; done'];
    const works = (method: OverlayMethod): boolean => {
      const mounts = overlays.flatMap((overlay) => overlayArguments(overlay, method));
      const [program = '', ...args] = this.#command(overlays, method, ['--tmpfs', '/tmp', ...mounts, '--', ...write]);
      const { status } = spawnSync(program, args, { stdio: 'ignore' });
      removeTree(scratch);
      return status === 0;
    };
    if (this.#method) return works(this.#method);
    this.#method = (['built-in', 'nested'] as const).find(works);
    return this.#method !== undefined;
  }
}
