import type { LeftOut } from '../../core/verdict.ts';
import { count, inCode } from '../../core/words.ts';
import { wordsOf } from '../../languages/model/source-text.ts';
import { filesMentioning } from '../../platform/git/search.ts';
import type { DocumentLine, PromptDocument } from '../../services/models/prompt-document.ts';
import type { Evidence } from '../check.ts';
import { around, showFile } from './files.ts';

const EVERYWHERE =
  /\b(every(where|thing)?|all|each|any(where)?|throughout|across|whole|entire|globally|rename|replace)\b|모든|모두|전부|전체|すべて|全て|全部|全体|所有|到处|每[个一]|全局/i;
/** In quotes, or spelt as only code is. */
const CODE_IN_WORDS =
  /`([^`\n]{2,80})`|["“「]([^"”」\n]{3,80})["”」]|(?<!\w)'([^'\n]{3,80})'(?!\w)|(\w+(?:[._]\w+)+|[a-z]+[A-Z]\w*|[A-Z][a-z]+[A-Z]\w*)/g;
const MOST_TERMS = 8;
const MOST_FILES = 40;
const MOST_LINES_A_FILE = 60;

/** What an instruction such as "everywhere" may be about: what the person spelt out, and what the change took away. */
export function soughtTerms(words: string, changed: readonly DocumentLine[]): string[] {
  if (!EVERYWHERE.test(words)) return [];
  const on = (mark: string): string[] => changed.filter((line) => line.mark === mark).map(({ text }) => text);
  const [removed, added] = [on('-').join('\n'), on('+').join('\n')];
  const spelt = [...words.matchAll(CODE_IN_WORDS)].map((match) => match.slice(1).join('').replace(/\(\)$/, '').trim());
  const kept = new Set(wordsOf(added));
  const gone = [...new Set(removed.match(/[$\p{L}\p{N}_]{3,}/gu))].filter((word) => !kept.has(word));
  const said = new Set(words.toLowerCase().match(/[$a-z\d_]+/g));
  const terms = [
    ...gone.filter((word) => said.has(word.toLowerCase())),
    ...spelt.toSorted((a, b) => Number(removed.includes(b)) - Number(removed.includes(a))),
    ...gone.filter((word) => /^\D.{3}/.test(word) && !added.includes(word)),
  ];
  return [...new Set(terms)].filter(Boolean).slice(0, MOST_TERMS);
}

export function mentions(terms: readonly string[]): (line: DocumentLine) => boolean {
  return ({ text }) => terms.some((term) => text.includes(term));
}

/** The lines outside the change that hold the terms, the first terms first. */
export async function searchElsewhere(
  { change, reader }: Evidence,
  terms: readonly string[],
  withheld: (path: string) => string | undefined,
): Promise<{ documents: PromptDocument[]; leftOut: LeftOut[] }> {
  const changed = new Set(change.files.map(({ path }) => path));
  const chosen = new Set<string>();
  const leftOut: LeftOut[] = [];
  for (const term of terms) {
    const all = await filesMentioning(reader.repository, change.tree, [term]);
    const fresh = all.filter((path) => !changed.has(path) && !chosen.has(path) && !withheld(path));
    const taken = fresh.slice(0, Math.ceil((MOST_FILES - chosen.size) / 2));
    for (const path of taken) chosen.add(path);
    if (taken.length < fresh.length)
      leftOut.push({
        item: `${count(fresh.length - taken.length, 'more file')} with ${inCode(await reader.masker.mask(term))}`,
        reason: 'outside the change, and too many to show to a model',
      });
  }
  const documents: PromptDocument[] = [];
  for (const path of chosen) {
    const shown = await showFile(reader, await reader.after.find(path));
    const lines = shown.unread === undefined ? around(shown.lines, mentions(terms), 2) : [];
    const note = `not changed; ${lines.length > MOST_LINES_A_FILE ? 'the first ' : ''}lines that a search found`;
    if (lines.length > 0)
      documents.push({
        name: path,
        note,
        place: { source: 'after', file: path },
        lines: lines.slice(0, MOST_LINES_A_FILE),
      });
  }
  return { documents, leftOut };
}
