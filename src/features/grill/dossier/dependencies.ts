import { posix } from 'node:path';
import { messageOf } from '../../../core/errors.ts';
import { count, listOf } from '../../../core/words.ts';
import type { OpenChange } from '../../../engine/open-change.ts';
import type { Section } from '../../../engine/section.ts';
import { onlyUnknown } from '../../../engine/section.ts';
import { fileDocument, readMasked, shownLines } from '../../../services/inquiry/documents.ts';
import { roleOf } from '../../../tools/file-roles.ts';
import { declaresDependencies, readDependencies } from '../../../tools/manifests/dependencies.ts';

const MOST_MANIFESTS = 6;
const OPENING_LINES = 8;
const NOT_UNDERSTOOD =
  /(^|\/)(setup\.py|setup\.cfg|Gemfile|composer\.json|mix\.exs|pubspec\.yaml|Package\.swift)$|\.csproj$/;

async function describeManifest(opened: OpenChange, path: string): Promise<Section> {
  const { text, unread } = await readMasked(opened, opened.reader.after, path);
  if (text === undefined) return onlyUnknown(`The dependencies in ${path} are not known: it is ${unread}.`);
  try {
    const dependencies = await readDependencies(path, text);
    const numbers = new Set(dependencies.map(({ line }) => line));
    const names = [...new Set(dependencies.map(({ name }) => name))];
    // The line above a run of dependencies says what kind they are, and in XML the one below gives the version.
    const reach = path.endsWith('.xml') ? [-1, 0, 1] : [0, 1];
    const lines = shownLines(text).filter(({ number }) =>
      names.length === 0 ? number <= OPENING_LINES : reach.some((step) => numbers.has(number + step)),
    );
    const document = fileDocument(path, lines, names.length > 0 ? 'its dependencies' : 'no dependency was found in it');
    const line = dependencies[0]?.line ?? lines.find((each) => /\p{L}{3}/u.test(each.text))?.number ?? 1;
    const says =
      names.length > 0
        ? `${path} declares ${count(names.length, 'dependency', 'dependencies')}: ${listOf(names, 6)}.`
        : `No dependency was found in ${path}.`;
    return {
      documents: [document],
      facts: [{ topic: 'dependencies', says, exhibit: document.name, line }],
      unknowns: [],
    };
  } catch (error) {
    const [cause] = messageOf(error).split('\n');
    return onlyUnknown(`The dependencies in ${path} are not known: it cannot be parsed (${cause}).`);
  }
}

/** The manifests above the relevant files come first, and then those nearest the root. */
export async function describeDependencies(
  opened: OpenChange,
  paths: readonly string[],
  relevant: readonly string[],
): Promise<Section> {
  const distance = (path: string): number => {
    const isAbove = !path.includes('/') || relevant.some((file) => file.startsWith(`${posix.dirname(path)}/`));
    return isAbove ? 0 : path.split('/').length;
  };
  const isOwn = (path: string): boolean => roleOf(path) !== 'support' && !/(^|\/)(node_modules|vendor)\//.test(path);
  const manifests = paths
    .filter((path) => declaresDependencies(path) && isOwn(path))
    .sort((a, b) => distance(a) - distance(b));
  const unread = [
    ...manifests.slice(MOST_MANIFESTS),
    ...paths.filter((path) => NOT_UNDERSTOOD.test(path) && isOwn(path)),
  ];
  if (manifests.length + unread.length === 0) return onlyUnknown('No manifest was found, so no dependency is known.');
  const sections = await Promise.all(manifests.slice(0, MOST_MANIFESTS).map((path) => describeManifest(opened, path)));
  return {
    documents: sections.flatMap(({ documents }) => documents),
    facts: sections.flatMap(({ facts }) => facts),
    unknowns: [
      ...sections.flatMap(({ unknowns }) => unknowns),
      ...(unread.length > 0 ? [`The dependencies in ${listOf(unread)} were not read.`] : []),
    ],
  };
}
