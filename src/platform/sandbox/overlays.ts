import { mkdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { removeTree } from '../paths.ts';
import type { Mount } from './enclosure.ts';

/** bubblewrap makes overlays from 0.11. An older one runs inside a second, in which `mount` has made them. */
export type OverlayMethod = 'built-in' | 'nested';
type Overlay = Extract<Mount, { kind: 'overlay' }>;

/**
 * The folders have fixed names, since a comma or colon in a path would be read as an option. Without `volatile`, the
 * end of each command would wait for the whole disk to be synced.
 */
const MOUNT_EACH = `
while [ "$1" != -- ]; do
  (cd "$1" && PATH=/usr/bin:/bin:$PATH mount -n -t overlay -o lowerdir=lower,upperdir=upper,workdir=work,userxattr,volatile overlay merged) 2>/dev/null ||
    { echo "bwrap: cannot make an overlay of $(readlink "$1/lower")" >&2; exit 1; }
  shift
done
shift
exec "$@"`;

/** What earlier commands wrote to the layer stays. */
export function prepareLayer({ source, layer }: Overlay): void {
  for (const name of ['work', 'lower']) removeTree(join(layer, name));
  for (const name of ['work', 'merged']) mkdirSync(join(layer, name), { recursive: true });
  mkdirSync(join(layer, 'upper'), { recursive: true, mode: statSync(source).mode | 0o700 });
  symlinkSync(source, join(layer, 'lower'));
}

/** Commands see an empty file in place of the source's. */
export function coverInLayer(layer: string, path: string): void {
  mkdirSync(dirname(join(layer, 'upper', path)), { recursive: true });
  writeFileSync(join(layer, 'upper', path), '');
}

export function overlayArguments({ source, target, layer }: Overlay, method: OverlayMethod | undefined): string[] {
  return method === 'nested'
    ? ['--bind', join(layer, 'merged'), target]
    : ['--overlay-src', source, '--overlay', join(layer, 'upper'), join(layer, 'work'), target];
}

/** Runs bubblewrap with `args` once the overlays are mounted. Only `mount` is root, and only in its own namespace. */
export function nest(program: string, overlays: readonly Overlay[], args: string[]): string[] {
  const asRoot = ['--unshare-user', '--uid', '0', '--gid', '0', '--cap-add', 'ALL'];
  const asPerson = ['--unshare-user', '--uid', `${process.getuid?.()}`, '--gid', `${process.getgid?.()}`];
  return [
    ...[program, ...asRoot, '--die-with-parent', '--dev-bind', '/', '/', '--'],
    ...['/bin/sh', '-c', MOUNT_EACH, 'sh', ...overlays.map(({ layer }) => layer), '--'],
    ...[program, ...asPerson, ...args],
  ];
}
