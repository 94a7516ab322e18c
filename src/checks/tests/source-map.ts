import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';

/** The text that each source had when `output` was built from it, by its path. Empty if no source map tells. */
export function sourcesAtBuild(root: string, output: string): Map<string, string> {
  try {
    const { sources, sourcesContent, sourceRoot } = JSON.parse(readFileSync(join(root, `${output}.map`), 'utf8'));
    const pathOf = (source: string): string => posix.join(posix.dirname(output), sourceRoot ?? '', source);
    return new Map((sources as string[]).map((source, at) => [pathOf(source), sourcesContent[at]]));
  } catch {
    return new Map();
  }
}
