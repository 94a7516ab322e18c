/**
 * One thing that a test depends on.
 * - `ran`: a function of a file. `loaded`: a file's top level. `any`: a file of which any function may have run.
 * - `read`: a file's bytes. `listed`: whether a path exists, or what a folder holds.
 * - `opaque`: something that cannot be followed, with the reason in place of a path.
 */
export type MarkKind = 'ran' | 'loaded' | 'any' | 'read' | 'listed' | 'opaque';

export const mark = (kind: MarkKind, path: string, name = ''): string => `${kind}\t${path}\t${name}`;

/** Stands for a type checker inside the test process, which fails a test for code that it never runs. */
export const CHECKS_TYPES: string = mark('listed', '', 'types');

/** Compilers rename `parse` to `_parse` or `parse2`, and V8 says `get size` or `exports.parse`. */
export function plainName(name: string): string {
  return (name.split(/[ .]/).pop() ?? '').replace(/^[_#]+|\$?\d*$/g, '');
}

/** One line of a reach file. */
export interface ReachRecord {
  /** Added to the file's table of marks. One that no unit reached is a function that exists and did not run. */
  marks: string[];
  /** An absolute path, and after `::` a test's title. Absent for what all units share. */
  unit?: string;
  /** Places in the table. */
  reached: number[];
}
