import { posix } from 'node:path';
import { groupBy } from '../../core/collections.ts';
import type { Tree } from '../../core/tree.ts';
import { MANIFEST, roleOf } from '../../tools/file-roles.ts';

const stemOf = (path: string): string => posix.basename(path).replace(/\..*/, '');

/** As in `tax.test.ts`, of which `tax.js` is not the output. */
const hasInfix = (path: string): boolean => posix.basename(path).split('.').length > 2;

/** Which ignored files a build makes, going by the tracked files and by what the manifests name. */
export class BuildOutput {
  readonly #tree: Tree;
  readonly #sources: Map<string, string[]>;
  readonly #folders = new Set<string>();
  readonly #packages: string[];
  readonly #named = new Map<string, boolean>();

  constructor(tree: Tree, paths: readonly string[]) {
    this.#tree = tree;
    this.#sources = groupBy(
      paths.filter((path) => ['source', 'test'].includes(roleOf(path)) || path.endsWith('.proto')),
      stemOf,
    );
    for (const path of paths)
      for (let at = posix.dirname(path); at !== '.' && !this.#folders.has(at); at = posix.dirname(at))
        this.#folders.add(at);
    this.#packages = paths
      .filter((path) => MANIFEST.test(posix.basename(path)))
      .map((path) => posix.dirname(path))
      .sort((left, right) => right.length - left.length);
  }

  packageOf(path: string): string {
    return this.#packages.find((folder) => path.startsWith(`${folder}/`)) ?? '.';
  }

  /** The tracked files of the same name in the same package: `src/tax.ts` for `dist/tax.js`. */
  sourcesOf(path: string): string[] {
    const isElsewhere = (source: string): boolean =>
      posix.extname(source) !== posix.extname(path) || this.#untrackedFolderOf(path) !== undefined;
    const context = (each: string): string =>
      /^(index|__init__|mod)$/.test(stemOf(each)) ? posix.basename(posix.dirname(each)) : '';
    const agrees = (source: string): boolean =>
      !(hasInfix(source) && roleOf(source) === 'test' && !hasInfix(path)) &&
      (context(source) === context(path) || posix.dirname(path) === this.#untrackedFolderOf(path));
    return (this.#sources.get(stemOf(path)) ?? []).filter(
      (source) => isElsewhere(source) && agrees(source) && this.packageOf(source) === this.packageOf(path),
    );
  }

  /** Whether it lies in a folder with no tracked file, which its package's manifest or build settings name. */
  async isInNamedFolder(path: string): Promise<boolean> {
    const folder = this.#untrackedFolderOf(path);
    if (!folder) return false;
    const home = this.packageOf(path);
    const name = `${posix.relative(home, folder)}/`;
    const read = (file: string): Promise<string | undefined> => this.#tree.read(posix.join(home, file));
    const isNamed =
      this.#named.get(folder) ??
      (await Promise.all(['package.json', 'tsconfig.json', 'Makefile'].map(read)))
        .flatMap((text) => text?.split(/[\s"'=]+/) ?? [])
        .some((word) => `${word.replace(/^\.\//, '')}/`.startsWith(name));
    this.#named.set(folder, isNamed);
    return isNamed;
  }

  #untrackedFolderOf(path: string): string | undefined {
    let outermost: string | undefined;
    for (let at = posix.dirname(path); at !== '.' && !this.#folders.has(at); at = posix.dirname(at)) outermost = at;
    return outermost;
  }
}
