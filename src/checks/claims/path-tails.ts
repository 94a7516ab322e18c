import { posix } from 'node:path';

/** What is left of a path that is given from an unknown folder, or through an alias such as `@/`. */
export const tailOf = (path: string): string => posix.normalize(path).replace(/^(\.\.\/|[@~]?\/)+/, '');

/** Files and the folders above them, to be looked up by how their paths end. */
export class PathTails {
  readonly #byName = new Map<string, Set<string>>();

  constructor(files: readonly string[]) {
    for (const file of files)
      for (let path = file; path !== '.'; path = posix.dirname(path)) {
        const namesakes = this.#byName.get(posix.basename(path)) ?? new Set();
        if (namesakes.has(path)) break;
        this.#byName.set(posix.basename(path), namesakes.add(path));
      }
  }

  endingIn(path: string): string[] {
    const tail = tailOf(path);
    return [...(this.#byName.get(posix.basename(tail)) ?? [])].filter((each) => `/${each}`.endsWith(`/${tail}`));
  }
}
