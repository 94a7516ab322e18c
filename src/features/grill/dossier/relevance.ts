import { posix } from 'node:path';
import { groupBy } from '../../../core/collections.ts';
import { listOf } from '../../../core/words.ts';
import type { OpenChange } from '../../../engine/open-change.ts';
import { countMentions, SEARCH_SECONDS } from '../../../platform/git/search.ts';
import { isSensitiveFile } from '../../../platform/secrets/sensitive-files.ts';
import { weightOf } from '../../../services/inquiry/file-weight.ts';
import { type Term, termsIn, termsOf } from './terms.ts';

export interface WeighedTerm extends Term {
  /** Higher for a word that few files hold. */
  weight: number;
}

export interface Candidate {
  path: string;
  isNamed: boolean;
  score: number;
}

export interface Relevance {
  terms: WeighedTerm[];
  /** The likeliest first. */
  candidates: Candidate[];
  unknowns: string[];
}

const PATH_LIKE = /[\w@.-]*[\w@](?:\/[\w@.-]*\w)+\/?|[\w@-][\w@.-]*\.[a-z]\w{0,5}\b|[\w@.-]+\//gi;
const MOST_NAMESAKES = 3;
const IN_PATH = 2;

export const sumOf = (terms: readonly WeighedTerm[]): number => terms.reduce((sum, { weight }) => sum + weight, 0);

function namedIn(idea: string, paths: readonly string[]): { files: Set<string>; folders: string[]; absent: string[] } {
  const words = idea.split(/\s+/).filter(({ length }) => length < 500);
  const names = new Set(words.flatMap((word) => word.replaceAll('\\', '/').match(PATH_LIKE) ?? []));
  const endings = new Map([...names].map((name): [string, string[]] => [name.replace(/^\.\/|\/$/g, ''), []]));
  const files = new Set<string>();
  const folders = new Set<string>();
  const others = words.filter((word) => /[^ -~]/.test(word)).join(' ');
  for (const path of paths) {
    if (/[^ -~]/.test(path) && others.includes(path)) files.add(path);
    const parts = path.split('/');
    for (const index of parts.keys()) {
      endings.get(parts.slice(index).join('/'))?.push(path);
      const folder = parts.slice(0, index).join('/');
      if (endings.has(folder)) folders.add(folder);
    }
  }
  const absent: string[] = [];
  for (const [name, found] of endings) {
    for (const path of found.includes(name) ? [name] : found.length <= MOST_NAMESAKES ? found : []) files.add(path);
    if (found.length === 0 && !folders.has(name) && /\/.*\.[a-z]\w*$/.test(name) && !/^[^/]+\.[a-z]+\//.test(name))
      absent.push(name);
  }
  return { files, folders: [...folders], absent: absent.filter((name) => !isSensitiveFile(name)) };
}

/** Ranks every file by the idea's words, from one search of the tree. */
export async function rankFiles(
  opened: OpenChange,
  idea: string,
  paths: readonly string[],
  furtherWords: readonly string[] = [],
): Promise<Relevance> {
  const both = [...termsOf(idea), ...termsOf(furtherWords.join(' '))];
  const words = [...groupBy(both, ({ stem }) => stem).values()].flatMap(([first, second]) =>
    first ? { ...first, uses: first.uses + (second?.uses ?? 0) } : [],
  );
  const named = namedIn(idea, paths);
  // Git ignores the case of ASCII letters only.
  const capitalised = (stem: string): string => stem.replace(/^[^ -~]/u, (letter) => letter.toUpperCase());
  const sought = new Set(words.flatMap(({ stem }) => [stem, capitalised(stem)]));
  const { byFile, isWhole } = await countMentions(opened.project.repository, opened.taken.change.tree, [...sought]);
  const terms = words.map((term) => {
    const holders = paths.filter((path) => byFile.get(path)?.has(term.stem) || path.includes(term.stem)).length;
    return { ...term, weight: Math.log(1 + paths.length / (1 + holders)) * (1 + Math.log(term.uses)) };
  });
  const candidates = paths.flatMap((path) => {
    const counts = byFile.get(path);
    const inText = terms.reduce((sum, { stem, weight }) => {
      const amount = counts?.get(stem) ?? 0;
      return sum + (weight * amount) / (amount + 1);
    }, 0);
    const inPath = (sumOf(termsIn(path, terms)) + sumOf(termsIn(posix.basename(path), terms))) / 2;
    const inNamedFolder = named.folders.some((folder) => path.startsWith(`${folder}/`));
    const found = inText + IN_PATH * inPath;
    const score = found > 0 || inNamedFolder ? (inNamedFolder ? 2 * found + 1 : found) * weightOf(path) : 0;
    const isNamed = named.files.has(path);
    return isNamed || score > 0 ? { path, isNamed, score } : [];
  });
  const unknowns = [
    ...(named.absent.length > 0 ? [`The idea names ${listOf(named.absent, 5)}, which the project does not have.`] : []),
    ...(isWhole ? [] : [`Not every file was searched: git could not read them all within ${SEARCH_SECONDS} seconds.`]),
  ];
  return { terms, candidates: candidates.sort(byRank), unknowns };
}

export function byRank(a: Candidate, b: Candidate): number {
  return Number(b.isNamed) - Number(a.isNamed) || b.score - a.score;
}
