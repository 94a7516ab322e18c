import { existsSync, readFileSync } from 'node:fs';
import { SourceMap, type SourceMapping } from 'node:module';

const FRAME = /^( +at )(?:.*\()?(\/.+\.cjs):(\d+):(\d+)\)?$/gm;

/** An error's stack with the files and lines of the source. The bundles' maps are read only now, since they are large. */
export function sourceStack(stack: string): string {
  const maps = new Map<string, SourceMap>();
  return stack.replace(FRAME, (frame, at: string, bundle: string, line: string, column: string) => {
    if (!existsSync(`${bundle}.map`)) return frame;
    const map = maps.get(bundle) ?? new SourceMap(JSON.parse(readFileSync(`${bundle}.map`, 'utf8')));
    maps.set(bundle, map);
    const found: Partial<SourceMapping> = map.findEntry(Number(line) - 1, Number(column) - 1);
    const { originalSource, originalLine = 0, originalColumn = 0 } = found;
    if (!originalSource) return frame;
    return `${at}${originalSource.replace(/^(\.\.\/)+/, '')}:${originalLine + 1}:${originalColumn + 1}`;
  });
}
