import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  type Stats,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { isInside } from '../../../platform/paths.ts';
import type { Mount } from '../../../platform/sandbox/enclosure.ts';
import { namesIn } from '../ignored-files.ts';
import type { HomeFolders } from './home-folders.ts';

interface Means {
  overlayable: ReadonlySet<string>;
  /** Folders that the sandbox covers at their own path, and that no other path may show. */
  hidden: readonly string[];
  /** Where the writes land. */
  layers: string;
  /** Where commands find the read-only folders that links lead to. */
  originals: string;
}

const MOST_MIRRORED = { entries: 1000, bytes: 20 * 1024 * 1024, fileBytes: 2 * 1024 * 1024 };
/** A folder with more entries than this holds packages, to which tools add but which they do not edit. */
const STORE_ENTRIES = 50;
/** Each costs bubblewrap time, and it takes only so many arguments. */
const MOST_MOUNTS = 500;

function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

/** Whether it is dealt with. A socket, or a file that cannot be read, is left out. */
function copySmall(source: string, target: string, stats: Stats): boolean {
  if (stats.isDirectory() || stats.size > MOST_MIRRORED.fileBytes) return false;
  try {
    if (stats.isSymbolicLink()) symlinkSync(readlinkSync(source), target);
    else if (stats.isFile()) {
      copyFileSync(source, target, constants.COPYFILE_FICLONE);
      utimesSync(target, stats.atime, stats.mtime);
    }
  } catch {
    // The person's own commands could not read it either.
  }
  return true;
}

/** Copies the upper levels, where locks and indexes are, and links the rest to `original`. */
function mirror(source: string, target: string, original: string): void {
  let entries = 0;
  let bytes = 0;
  const folders = [''];
  for (const folder of folders) {
    const names = namesIn(join(source, folder));
    entries += names.length;
    if (folder && entries > MOST_MIRRORED.entries) {
      entries -= names.length;
      symlinkSync(join(original, folder), join(target, folder));
      continue;
    }
    mkdirSync(join(target, folder), { recursive: true });
    for (const path of names.map((name) => join(folder, name))) {
      const stats = statsOf(join(source, path));
      if (!stats) continue;
      if (stats.isDirectory() && (!folder || names.length <= STORE_ENTRIES)) folders.push(path);
      else if (bytes < MOST_MIRRORED.bytes && copySmall(join(source, path), join(target, path), stats))
        bytes += stats.size;
      else symlinkSync(join(original, path), join(target, path));
    }
  }
}

/** For a sandbox without mounts: a home of links to the person's, in which the folders of tools take writes. */
export function mirrorHome(source: string, target: string, ofTools: readonly string[]): void {
  mkdirSync(target);
  for (const name of namesIn(source)) {
    const [from, to] = [join(source, name), join(target, name)];
    const stats = statsOf(from);
    if (!stats || copySmall(from, to, stats)) continue;
    if (ofTools.includes(from)) mirror(from, to, from);
    else if (ofTools.some((tool) => isInside(tool, from))) mirrorHome(from, to, ofTools);
    else symlinkSync(from, to);
  }
}

/** Mounts through which commands see the person's home and caches, and write to them without changing them. */
export function standInForHome(
  { outermost, ofTools }: HomeFolders,
  { overlayable, hidden, layers, originals }: Means,
): { home: Mount[]; originals: Mount[] } {
  const mounts: { home: Mount[]; originals: Mount[] } = { home: [], originals: [] };

  function standIn(folder: string): void {
    const number = `${mounts.home.length}`;
    const layer = join(layers, number);
    if (overlayable.has(folder)) {
      mounts.home.push({ kind: 'overlay', source: folder, target: folder, layer });
      return;
    }
    mounts.home.push({ kind: 'write', source: layer, target: folder });
    if (ofTools.includes(folder) && !hidden.some((path) => isInside(path, folder))) {
      mounts.originals.push({ kind: 'read', source: folder, target: join(originals, number) });
      mirror(folder, layer, join(originals, number));
      return;
    }
    const names = namesIn(folder);
    if (names.length > MOST_MOUNTS) {
      mounts.home.pop();
      return;
    }
    mkdirSync(layer, { recursive: true });
    for (const name of names) {
      const path = join(folder, name);
      const stats = statsOf(path);
      if (!stats || hidden.includes(path) || copySmall(path, join(layer, name), stats)) continue;
      if (stats.isDirectory() && ofTools.some((tool) => isInside(tool, path))) standIn(path);
      else mounts.home.push({ kind: 'read', source: path, target: path });
    }
  }

  outermost.forEach(standIn);
  return mounts;
}
