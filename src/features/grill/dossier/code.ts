import { count, listOf } from '../../../core/words.ts';
import type { OpenChange } from '../../../engine/open-change.ts';
import type { Section } from '../../../engine/section.ts';
import type { Declaration } from '../../../languages/model/source-model.ts';
import type { LoggedCommit } from '../../../platform/git/history.ts';
import {
  documentNameOf,
  fileDocument,
  measuredDocument,
  readMasked,
  shownLines,
  tokensOf,
} from '../../../services/inquiry/documents.ts';
import { weightOf } from '../../../services/inquiry/file-weight.ts';
import type { DocumentLine } from '../../../services/models/prompt-document.ts';
import { roleOf } from '../../../tools/file-roles.ts';
import { withCompanions } from './companions.ts';
import type { Candidate, Relevance, WeighedTerm } from './relevance.ts';
import { byRank, sumOf } from './relevance.ts';
import { termsIn } from './terms.ts';

export interface CodeSection extends Section {
  /** The files that bear on the idea, the likeliest first. */
  paths: string[];
}

interface Studied extends Candidate {
  words: string[];
  isBackground?: boolean;
  declarations: Declaration[];
  /** Those whose name holds a word of the idea, the best first. */
  symbols: Declaration[];
  /** The lines that hold a word of the idea, the best first. */
  hits: number[];
}

const STUDIED_FILES = 30;
const SHOWN_FILES = 10;
/** With fewer matches among the source files, the latest ones are shown too. */
const FEWEST_SOURCES = 4;
/** Of the best score. Below it, a file shares only a common word with the idea. */
const WEAKEST = 0.15;
const LISTED_FILES = 20;
const FILE_TOKENS = 1300;
/** What a model's first choice gains, beside the best match of the words, which counts 1. */
const LEAD = 1.5;
const LARGEST_FILE = 500_000;
const MINIFIED_LINE = 5000;
const BODY_LINES = 12;

function bestFirst<T>(items: readonly T[], textOf: (item: T) => string, terms: readonly WeighedTerm[]): T[] {
  const scored = items.map((item) => ({ item, score: sumOf(termsIn(textOf(item), terms)) }));
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

async function study({ reader }: OpenChange, candidate: Candidate, terms: WeighedTerm[]): Promise<Studied | undefined> {
  const version = await reader.after.find(candidate.path);
  const text = await reader.text(version);
  if (text === undefined) return undefined;
  const lines = text.split('\n');
  if (!candidate.isNamed && (text.length > LARGEST_FILE || lines.some(({ length }) => length > MINIFIED_LINE)))
    return undefined;
  const model = (await reader.parse(version))?.model;
  const declarations = model?.declarations ?? [];
  const symbols = bestFirst(declarations, ({ name }) => name, terms);
  const declared = termsIn(symbols.map(({ name }) => name).join(' '), terms);
  const held = termsIn(`${candidate.path}\n${text}`, terms);
  return {
    ...candidate,
    // The search also counted a word inside another.
    score: held.length > 0 ? candidate.score + sumOf(declared) * weightOf(candidate.path) : 0,
    words: held.map(({ word }) => word),
    declarations,
    symbols,
    hits: bestFirst([...lines.keys()], (index) => lines[index] ?? '', terms).map((index) => index + 1),
  };
}

/** A small file whole. Of a larger one, the matching declarations, the matching lines, and then an outline. */
function excerptOf({ path, symbols, hits, declarations }: Studied, lines: DocumentLine[]): DocumentLine[] {
  const fits = (some: DocumentLine[]): boolean => tokensOf(fileDocument(path, some)) <= FILE_TOKENS;
  if (fits(lines)) return lines;
  const ranges = [
    ...symbols.slice(0, 4).map(({ line, endLine }) => [line - 1, Math.min(endLine, line + BODY_LINES)]),
    ...hits.slice(0, 6).map((line) => [line - 2, line + 2]),
    ...[...symbols, ...declarations].slice(0, 60).map(({ line }) => [line, line]),
    ...hits.slice(6, 20).map((line) => [line - 1, line + 1]),
    ...(hits.length === 0 ? [1, 11, 21, 31].map((line) => [line, line + 9]) : []),
  ];
  let kept: DocumentLine[] = [];
  for (const [from = 1, to = 1] of ranges) {
    const more = [...new Set([...kept, ...lines.slice(Math.max(0, from - 1), to)])].sort((a, b) => a.number - b.number);
    if (fits(more)) kept = more;
  }
  return kept;
}

function sentenceFor({ path, isNamed, isBackground, words, symbols, declarations }: Studied): string {
  const names = (some: Declaration[]): string => listOf([...new Set(some.map(({ name }) => name))], 4);
  const declares = declarations.length > 0 ? ` It declares ${names([...symbols, ...declarations])}.` : '';
  if (isNamed) return `The idea names ${path}.${declares}`;
  if (symbols.length > 0) return `${path} declares ${names(symbols)}.`;
  if (isBackground) return `${path} holds no word of the idea, and is shown as background.${declares}`;
  if (words.length === 0) return `${path} is likely to change along with the others.${declares}`;
  return `${path} mentions ${listOf(words.map((word) => `"${word}"`))}.${declares}`;
}

export interface Hints {
  /** The files that may be shown, with the last changed first. */
  latest: readonly string[];
  commits: readonly LoggedCommit[];
  /** Those that a model would look at, the likeliest first. */
  leads: readonly string[];
}

/** By the words, then by a model's leads, then by what changes along with the best. */
function rankAnew(
  studied: Studied[],
  rest: Candidate[],
  terms: WeighedTerm[],
  { latest, commits, leads }: Hints,
): Candidate[] {
  const matches = new Map<string, Candidate>([...rest, ...studied].map((one) => [one.path, one]));
  const best = Math.max(0, ...studied.map(({ score }) => score)) || 1;
  for (const [index, path] of leads.filter((lead) => latest.includes(lead)).entries()) {
    const { isNamed = false, score = 0 } = matches.get(path) ?? {};
    matches.set(path, { path, isNamed, score: score + (best * LEAD) / (1 + index / 4) });
  }
  return withCompanions([...matches.values()].sort(byRank), latest, commits, terms);
}

export async function describeCode(
  opened: OpenChange,
  { terms, candidates, unknowns }: Relevance,
  hints: Hints,
): Promise<CodeSection> {
  const { latest } = hints;
  const studyAll = async (some: readonly Candidate[]): Promise<Studied[]> =>
    (await Promise.all(some.map((each) => study(opened, each, terms)))).flatMap((file) => file ?? []);
  const studied = (await studyAll(candidates.slice(0, STUDIED_FILES))).sort(byRank);
  const matching = rankAnew(studied, candidates.slice(STUDIED_FILES), terms, hints).filter(
    ({ isNamed, score }) => isNamed || score > WEAKEST,
  );
  const chosen = await studyAll(matching.slice(0, SHOWN_FILES));
  const paths = chosen.map(({ path }) => path);
  const sources = paths.filter((path) => roleOf(path) === 'source').length;
  const spare = sources < FEWEST_SOURCES ? latest.filter((path) => !paths.includes(path) && weightOf(path) === 1) : [];
  const background = await studyAll(
    spare.slice(0, FEWEST_SOURCES - sources).map((path) => ({ path, isNamed: false, score: 0 })),
  );
  const section: CodeSection = { documents: [], facts: [], unknowns: [...unknowns], paths };
  for (const file of [...chosen, ...background.map((one) => ({ ...one, isBackground: true }))]) {
    const all = shownLines((await readMasked(opened, opened.reader.after, file.path)).text ?? '');
    const lines = excerptOf(file, all);
    const wanted = [file.symbols[0]?.line, ...file.hits.slice(0, 20), file.declarations[0]?.line];
    const cited = [...wanted.flatMap((number) => lines.find((line) => line.number === number) ?? []), ...lines].find(
      ({ text }) => /\p{L}{3}/u.test(text),
    );
    if (lines.length === 0) continue;
    const note = lines.length < all.length ? `${lines.length} of ${all.length} lines` : undefined;
    section.documents.push(fileDocument(file.path, lines, note));
    if (cited)
      section.facts.push({
        topic: 'code',
        says: sentenceFor(file),
        exhibit: documentNameOf(file.path),
        line: cited.number,
      });
  }
  const unread = candidates
    .slice(0, STUDIED_FILES)
    .filter(({ path, isNamed }) => isNamed && !studied.some((file) => file.path === path));
  if (unread.length > 0)
    section.unknowns.push(`The idea names ${listOf(unread.map(({ path }) => path))}, which cannot be read as text.`);
  if (sources === 0)
    section.unknowns.push(
      'No source file stands out by the words of the idea, so where it belongs is not known. Name a file or a symbol.',
    );
  const passedOver = matching.slice(SHOWN_FILES).map(({ path }) => path);
  if (passedOver.length > 0) {
    const listed = await measuredDocument(opened, 'related', passedOver.slice(0, LISTED_FILES));
    section.documents.unshift({ ...listed, note: 'further files that may relate to the idea, the likeliest first' });
  }
  if (passedOver.length > 0)
    section.unknowns.push(
      `Not shown: ${count(passedOver.length, 'more file')} that may relate to the idea (${listOf(passedOver)}).`,
    );
  return section;
}
