import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { statsOf } from './disk.ts';

const folded = (name: string): string => name.normalize().toLowerCase();

/** Whether the disk takes another case of a name for the same file, as a Mac's usually does. A new path goes by its folder. */
export function ignoresCase(path: string): boolean {
  const name = basename(path);
  const other = name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase();
  const stats = other === name ? undefined : statsOf(path);
  if (!stats) return dirname(path) !== path && ignoresCase(dirname(path));
  const twin = statsOf(join(dirname(path), other));
  return twin?.birthtimeMs === stats.birthtimeMs && twin.ctimeMs === stats.ctimeMs && twin.size === stats.size;
}

function storedName(folder: string, name: string): string {
  try {
    const names = readdirSync(folder);
    return names.includes(name) ? name : (names.find((each) => folded(each) === folded(name)) ?? name);
  } catch {
    // It is yet to be made, or closed to this user.
    return name;
  }
}

/** An absolute path in the letters that the disk has for it, which are those that git reports. */
export function asStored(path: string): string {
  if (!ignoresCase(path)) return path;
  const folder = asStored(dirname(path));
  return join(folder, storedName(folder, basename(path)));
}
