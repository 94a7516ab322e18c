import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isInside } from '../../platform/paths.ts';
import type { Mount } from '../../platform/sandbox/enclosure.ts';
import { coverInLayer } from '../../platform/sandbox/overlays.ts';
import { isEnvironment } from '../../tools/python/environments.ts';
import { type Carried, isCache, namesIn, walk } from './ignored-files.ts';
import { installedCodeUsesWorkspace } from './workspace-links.ts';

export interface Destination {
  copy: string;
  /** The copy as commands see it. */
  root: string;
  /** In a sandbox the person's files are out of sight, and those that links lead to are mounted under this folder. */
  mountsFolder?: string;
  /** Set where overlays work. What commands write to carried folders lands under it. */
  layersFolder?: string;
  /** Large folders other than installed packages are left out, since a write through the link would reach the person's. */
  linksOnlyPackages?: boolean;
  /** Ignored files to leave behind. Under an overlay they are empty instead. */
  without?: readonly string[];
}

const MOST_COPIED = { entries: 5000, bytes: 200 * 1024 * 1024 };
/** Older than any source file, so that builds which go by time make their output again. */
export const LONG_AGO: Date = new Date('2000-01-01');

function isTooLargeToCopy(source: string): boolean {
  let entries = 0;
  let bytes = 0;
  for (const { stats } of walk([source])) {
    bytes += stats.size;
    if (++entries > MOST_COPIED.entries || bytes > MOST_COPIED.bytes) return true;
  }
  return false;
}

/** Copies files and re-points links. `linkFor` may name a place to link a folder to instead of copying it. */
function reproduce(
  source: string,
  target: string,
  repoint: (link: string) => string,
  linkFor: (folder: string) => string | undefined,
  left: ReadonlySet<string>,
): void {
  const stats = left.has(source) ? undefined : lstatSync(source, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) symlinkSync(repoint(resolve(dirname(source), readlinkSync(source))), target);
  else if (stats?.isFile()) {
    copyFileSync(source, target, constants.COPYFILE_FICLONE);
    utimesSync(target, LONG_AGO, LONG_AGO);
  } else if (stats?.isDirectory() && !isCache(source)) {
    const link = linkFor(source);
    const holdsLeft = link && [...left].some((path) => isInside(path, source));
    if (link && !holdsLeft) symlinkSync(link, target);
    else if (!existsSync(join(source, '.git'))) {
      mkdirSync(target);
      for (const name of namesIn(source)) reproduce(join(source, name), join(target, name), repoint, linkFor, left);
    }
  }
}

/** The tree may have a file of its own there, or a link that would lead the write out of the copy. */
function hasRoom(copy: string, target: string): boolean {
  let parent = dirname(target);
  while (!existsSync(parent)) parent = dirname(parent);
  const real = realpathSync(parent);
  return isInside(real, copy) && lstatSync(real).isDirectory() && !lstatSync(target, { throwIfNoEntry: false });
}

/** Brings ignored files into a copy, so that links between the project's own packages lead to the copy's code. */
export function carryInto(
  carried: readonly Carried[],
  { copy, root, mountsFolder, layersFolder, linksOnlyPackages, without = [] }: Destination,
): Mount[] {
  const isPackages = ({ path }: Carried): boolean => basename(path) === 'node_modules';
  const mustCopyPackages = !layersFolder && installedCodeUsesWorkspace(carried.filter(isPackages));
  const mounts: Mount[] = [];
  for (const entry of carried) {
    const { path, source, owner } = entry;
    const target = join(copy, path);
    if (!hasRoom(copy, target)) continue;
    mkdirSync(dirname(target), { recursive: true });
    const repoint = (link: string): string => {
      if (isInside(link, source)) return join(root, path, relative(source, link));
      return isInside(link, owner) ? join(root, relative(owner, link)) : link;
    };
    const isPython = isEnvironment(source) || /^\.[nt]ox$/.test(basename(path));
    // Composer's autoloader finds the project from its own real path, so through a link it loads the person's code.
    const mustCopy = !layersFolder && existsSync(join(source, 'composer', 'autoload_real.php'));
    const isShared = isPackages(entry) ? !mustCopyPackages : isPython || (!mustCopy && isTooLargeToCopy(source));
    if (isShared && linksOnlyPackages && !isPackages(entry) && !isPython) continue;
    const inner = without.filter((each) => isInside(each, path)).map((each) => relative(path, each));
    const left = new Set(inner.map((each) => join(source, each)));
    if (!isShared) reproduce(source, target, repoint, () => undefined, left);
    else if (layersFolder && lstatSync(source).isDirectory()) {
      mkdirSync(target);
      const layer = join(layersFolder, `${mounts.length}`);
      mounts.push({ kind: 'overlay', source, target: join(root, path), layer });
      for (const each of inner) coverInLayer(layer, each);
    } else {
      const visible = mountsFolder ? join(mountsFolder, path) : source;
      if (mountsFolder) mounts.push({ kind: 'read', source, target: visible });
      // A real node_modules of links to each package leaves room for caches, and for the workspace's own links.
      const staysReal = (folder: string): boolean =>
        isPackages(entry) && /^(|\.bin|@[^/]+)$/.test(relative(source, folder));
      const linkFor = (folder: string): string | undefined =>
        staysReal(folder) ? undefined : join(visible, relative(source, folder));
      if (isPackages(entry) || left.size > 0) reproduce(source, target, repoint, linkFor, left);
      else symlinkSync(visible, target);
    }
  }
  return mounts;
}
