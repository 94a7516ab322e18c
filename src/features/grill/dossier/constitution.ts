import { readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { readText, realPlaceOf, replaceFile } from '../../../agents/setup/text-file.ts';
import { messageOf, ReadbackError } from '../../../core/errors.ts';
import { fingerprint } from '../../../core/fingerprint.ts';
import { isInside } from '../../../platform/paths.ts';
import { isDemand, parseRules, type WrittenRule, wordsOf } from './rule-text.ts';

export interface FiledRule extends WrittenRule {
  id: string;
  file: string;
}

const CONSTITUTION = 'CONSTITUTION.md';
const HIDDEN_CONSTITUTION = '.readback/constitution.md';
export const AGENT_FILES: readonly string[] = ['AGENTS.md', 'CLAUDE.md'];
/** By rank. Other tools rewrite all but the first two, so lessons never go there. */
export const RULE_FILES: readonly string[] = [
  CONSTITUTION,
  HIDDEN_CONSTITUTION,
  '.specify/memory/constitution.md',
  ...AGENT_FILES,
];
const LONGEST_LESSON = 900;

export const isAgentFile = (path: string): boolean => !/constitution\.md$/i.test(path);

const keyOf = (words: string): string =>
  words
    .normalize()
    .toLowerCase()
    .replace(/[.。]$/, '');

/** A rule without an id of its own is named after its words, so the name survives a move. A copy counts once. */
export function rulesIn(files: readonly { file: string; text: string }[]): FiledRule[] {
  const rules = new Map<string, FiledRule>();
  for (const { file, text } of files)
    for (const rule of parseRules(text).filter((one) => !isAgentFile(file) || isDemand(one))) {
      const key = keyOf(rule.words);
      const digest = fingerprint(key);
      const names = [6, 12].map((length) => `${rule.id ?? 'R'}-${digest.slice(0, length)}`);
      const id = [rule.id ?? [], names].flat().find((name) => keyOf(rules.get(name)?.words ?? key) === key);
      if (id && !rules.has(id)) rules.set(id, { ...rule, id, file });
    }
  return [...rules.values()];
}

/** One line in which nothing opens a comment, a tag or a link, or is hidden from the person who reads it. */
function asItemText(lesson: string): string {
  const line = lesson
    .toWellFormed()
    .replace(/[\u200b\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/^(?:[-*+] )?(?:NA-\d+: )?/, '');
  if (line.length > LONGEST_LESSON)
    throw new ReadbackError(`A lesson is longer than ${LONGEST_LESSON} characters, so none was added. Shorten it.`);
  // With unpaired or doubled backticks, it is no longer plain where a code span ends.
  const pieces = /``|\\`/.test(line) ? [line] : line.split(/(`[^`]+`)/);
  return pieces.map((piece, index) => (index % 2 === 1 ? piece : piece.replace(/[\\<[`]/g, '\\$&'))).join('');
}

/** After the last entry of a list of lessons, or else in a new section at the end. */
function withItems(text: string, items: readonly string[]): string {
  const end = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const rows = text.split(/(?<=\n)|(?<=\r)(?!\n)/);
  const last = parseRules(text).findLast(({ kind }) => kind === 'never-again');
  const isInList = /^[-*+] /.test(last?.lines[0]?.text ?? '');
  const at = (isInList && last?.lines.at(-1)?.number) || rows.length;
  const hasHeading = /^#+ Never again$/i.test(rows.findLast((row) => row.trim())?.trim() ?? '');
  const gap = rows.at(-1)?.trim() ? [''] : [];
  const opening = isInList ? [] : hasHeading ? gap : [...gap, '## Never again', ''];
  const before = rows.slice(0, at).join('');
  const added = [...(/^\uFEFF?$|[\r\n]$/.test(before) ? [] : ['']), ...opening, ...items];
  return `${before}${added.join(end)}${end}${rows.slice(at).join('')}`;
}

/** Gives the file, relative to `root`, and the id of each lesson. One that was already there keeps its id. */
export function addLessons(root: string, lessons: string[]): { file: string; ids: string[] } {
  const atRoot = readdirSync(root).filter((name) => name.toLowerCase() === CONSTITUTION.toLowerCase());
  const present = [...new Set([...atRoot.sort(), ...RULE_FILES])].flatMap((file) => {
    const isOwn = atRoot.includes(file) || file === HIDDEN_CONSTITUTION;
    const text = isOwn ? readText(join(root, file)) : readIfPossible(join(root, file));
    return text === undefined ? [] : { file, text, isOwn };
  });
  const { file, text } = present.find(({ isOwn }) => isOwn) ?? { file: CONSTITUTION, text: '# Constitution\n' };
  const known = new Map(rulesIn(present).map(({ words, id }) => [keyOf(words), id]));
  const numbers = present.flatMap((each) => Array.from(each.text.matchAll(/\bNA-?(\d{1,4})\b/g), ([, n]) => Number(n)));
  let number = numbers.reduce((a, b) => Math.max(a, b), 0);
  const ids = new Set<string>();
  const items: string[] = [];
  for (const words of lessons.map(asItemText).filter((each) => /\p{L}.*\p{L}/u.test(each))) {
    const key = keyOf(wordsOf([`NA-0: ${words}`]));
    if (!known.has(key)) {
      known.set(key, `NA-${++number}`);
      items.push(`- NA-${number}: ${words}`);
    }
    ids.add(known.get(key) ?? '');
  }
  if (items.length > 0) write(root, file, withItems(text, items), items);
  return { file, ids: [...ids] };
}

/** Another tool's file only tells which ids are taken. The dossier reports it if it cannot be read. */
function readIfPossible(path: string): string | undefined {
  try {
    return readText(path);
  } catch {
    return undefined;
  }
}

function write(root: string, file: string, text: string, items: readonly string[]): void {
  const place = realPlaceOf(join(root, file));
  if (!isInside(place, realpathSync(root)))
    throw new ReadbackError(`${file} is a link out of the project, so no lesson was added. Add them there yourself.`);
  const read = new Set(parseRules(text).map(({ lines }) => lines[0]?.text));
  if (!items.every((item) => read.has(item)))
    throw new ReadbackError(`${file} ends inside a comment or a code block, so no lesson was added. Close it.`);
  try {
    replaceFile(place, text);
  } catch (error) {
    throw new ReadbackError(`Cannot write ${file} (${messageOf(error)}), so no lesson was added. Make it writable.`);
  }
}
