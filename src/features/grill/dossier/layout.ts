import { posix } from 'node:path';
import { groupBy } from '../../../core/collections.ts';
import { count, listOf } from '../../../core/words.ts';
import type { OpenChange } from '../../../engine/open-change.ts';
import type { Row, Section } from '../../../engine/section.ts';
import { measuredSection } from '../../../engine/section.ts';
import { roleOf } from '../../../tools/file-roles.ts';

const LISTED_FILES = 60;
const TOP_FOLDERS = 12;

function largestFirst(paths: readonly string[], keyOf: (path: string) => string): [string, string[]][] {
  return [...groupBy(paths, keyOf)].filter(([key]) => key !== '').sort(([, a], [, b]) => b.length - a.length);
}

const tally = (groups: [string, string[]][], most: number): string =>
  listOf(
    groups.map(([key, { length }]) => `${key} (${length})`),
    most,
  );

function folderAt(depth: number): (path: string) => string {
  return (path) => {
    const parts = path.split('/');
    return parts.length > depth ? `${parts.slice(0, depth).join('/')}/` : '';
  };
}

export function describeLayout(opened: OpenChange, paths: readonly string[]): Promise<Section> {
  if (paths.length === 0) {
    const text = opened.taken.change.head ? 'no files' : 'no commit and no files';
    return measuredSection(opened, 'layout', [{ text, says: `The repository is empty: it has ${text}.` }]);
  }
  const roles = groupBy(paths, roleOf);
  const [source = [], test = []] = [roles.get('source'), roles.get('test')];
  const size = `${count(paths.length, 'file')}, ${source.length} of source and ${test.length} of tests`;
  const kinds = tally(largestFirst(source, posix.extname), 4);
  const folders = largestFirst(paths, folderAt(1));
  const stated = (text: string): Row => ({ text, says: `${text}.` });
  const atRoot = paths.filter((path) => !path.includes('/'));
  const detail =
    paths.length <= LISTED_FILES
      ? paths
      : [
          ...(atRoot.length > 0 ? [`At the root: ${listOf(atRoot, 25)}`] : []),
          ...folders
            .slice(0, TOP_FOLDERS)
            .map(([, inside]) => tally(largestFirst(inside, folderAt(2)), 8))
            .filter(Boolean),
        ];
  return measuredSection(opened, 'layout', [
    stated(size),
    ...(kinds ? [stated(`Source files: ${kinds}`)] : []),
    ...(folders.length > 0 ? [stated(`Folders: ${tally(folders, 8)}`)] : []),
    ...detail.map((text) => ({ text })),
  ]);
}
