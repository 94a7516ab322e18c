import { escapeRegExp } from '../../core/regexp.ts';
import { listOf } from '../../core/words.ts';
import type { Declaration } from '../../languages/model/source-model.ts';
import { filesMentioning } from '../../platform/git/search.ts';
import { shownLines } from '../../services/inquiry/documents.ts';
import { weightOf } from '../../services/inquiry/file-weight.ts';
import type { Shelf } from '../../services/inquiry/look-up.ts';
import type { DocumentLine, PromptDocument } from '../../services/models/prompt-document.ts';
import { roleOf } from '../../tools/file-roles.ts';
import type { Evidence } from '../check.ts';

export interface MeasuredNames {
  rows: string[];
  /** The lines outside the change that the rows point to. */
  documents: PromptDocument[];
}

interface Named {
  name: string;
  path: string;
  line: number;
  endLine: number;
}

const MOST_FILES = 50;
const MOST_NAMES = 20;
/** A name that more files hold is a common word, and says nothing of one declaration. */
const MOST_HOLDERS = 12;
const MOST_PLACES = 5;
/** A language or a framework calls these. */
const CALLED_UNSEEN = /^(main|init|constructor|default|__\w+__|.{0,2})$/;

async function newAndGone({ change, reader }: Evidence): Promise<{ added: Named[]; gone: Named[] }> {
  const [before, after, functions]: [Named[], Named[], Named[]] = [[], [], []];
  for (const file of change.files.filter(({ path }) => reader.roleOf(path) === 'source').slice(0, MOST_FILES)) {
    const [old, now] = [(await reader.parse(file.before))?.model, (await reader.parse(file.after))?.model];
    const placed = (all: Declaration[] = []): Named[] => all.map((one) => ({ ...one, path: file.path }));
    before.push(...placed(old?.declarations));
    after.push(...placed(now?.declarations));
    functions.push(...placed(now?.functions.filter(({ name }) => now.declarations.some((one) => one.name === name))));
  }
  const notIn = (others: Named[], some: Named[]): Named[] =>
    some
      .filter(({ name }) => !CALLED_UNSEEN.test(name) && !others.some((one) => one.name === name))
      .slice(0, MOST_NAMES);
  return { added: notIn(before, functions), gone: notIn(after, before) };
}

/** The lines of code that hold the name as a word. Undefined for a common one. */
async function usesOf({ reader, read }: Required<Shelf>, { name }: Named): Promise<PromptDocument[] | undefined> {
  const holders = (await filesMentioning(reader.repository, reader.after.id, [name])).filter(
    (path) => weightOf(path) > 0,
  );
  if (holders.length > MOST_HOLDERS) return undefined;
  const word = new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`);
  const documents: PromptDocument[] = [];
  for (const path of holders) {
    const lines = shownLines((await read(path)).text ?? '').filter(({ text }) => word.test(text));
    if (lines.length > 0)
      documents.push({
        name: path,
        note: 'lines with a name that is gone',
        place: { source: 'after', file: path },
        lines,
      });
  }
  return documents;
}

/** What a diff does not show: a new function that nothing calls, and a name that is gone and still in use. */
export async function measureNames(evidence: Evidence, shelf: Required<Shelf>): Promise<MeasuredNames> {
  const { reader } = evidence;
  const { added, gone } = await newAndGone(evidence);
  const measured: MeasuredNames = { rows: [], documents: [] };
  for (const one of added) {
    const isOwn = (path: string, { number }: DocumentLine): boolean =>
      path === one.path && number >= one.line && number <= one.endLine;
    const users = (await usesOf(shelf, one))
      ?.filter(({ name, lines }) => roleOf(name) !== 'prose' && lines.some((line) => !isOwn(name, line)))
      .map(({ name }) => name);
    if (users?.every((path) => reader.isTestSide(path)))
      measured.rows.push(
        `function ${one.name} (${one.path}:${one.line}) is new, and ${users.length > 0 ? 'only tests name it' : 'no other code names it'}`,
      );
  }
  for (const one of gone) {
    const left = ((await usesOf(shelf, one)) ?? [])
      .slice(0, MOST_PLACES)
      .map((document) => ({ ...document, lines: document.lines.slice(0, MOST_PLACES) }));
    const places = left.flatMap(({ name, lines }) => lines.map(({ number }) => `${name}:${number}`));
    if (places.length === 0) continue;
    measured.rows.push(
      `${one.name} is no longer declared in ${one.path}, and the word is at ${listOf(places, MOST_PLACES)}`,
    );
    measured.documents.push(...left.filter(({ name }) => !evidence.change.files.some(({ path }) => path === name)));
  }
  return measured;
}
