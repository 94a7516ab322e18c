import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { isInside } from '../../platform/paths.ts';
import { type Carried, namesIn } from './ignored-files.ts';

function packageNames(modules: string): string[] {
  return namesIn(modules)
    .filter((name) => !name.startsWith('.'))
    .flatMap((name) => (name.startsWith('@') ? namesIn(join(modules, name)).map((inner) => `${name}/${inner}`) : name));
}

function isWorkspaceLink(path: string, owner: string): boolean {
  if (!lstatSync(path).isSymbolicLink()) return false;
  const target = resolve(dirname(path), readlinkSync(path));
  return isInside(target, owner) && !relative(owner, target).includes('node_modules');
}

function dependenciesOf(packageFolder: string): string[] {
  try {
    const manifest = JSON.parse(readFileSync(join(packageFolder, 'package.json'), 'utf8'));
    return Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies, ...manifest.optionalDependencies });
  } catch {
    return [];
  }
}

/**
 * Whether an installed package loads one of the workspace's own. Reached through a link, such a package would find
 * its dependency in the person's checkout rather than in the copy.
 */
export function installedCodeUsesWorkspace(folders: readonly Carried[]): boolean {
  const workspaceLinks = (modules: string, owner: string): string[] =>
    packageNames(modules).filter((name) => isWorkspaceLink(join(modules, name), owner));
  const workspace = new Set(folders.flatMap(({ source, owner }) => workspaceLinks(source, owner)));
  if (workspace.size === 0) return false;
  return folders.some(({ source, owner }) => {
    const installed = packageNames(source).filter((name) => !workspace.has(name));
    const pnpmStore = join(source, '.pnpm');
    return (
      installed.some((name) => dependenciesOf(join(source, name)).some((dependency) => workspace.has(dependency))) ||
      namesIn(pnpmStore).some((name) => workspaceLinks(join(pnpmStore, name, 'node_modules'), owner).length > 0)
    );
  });
}
