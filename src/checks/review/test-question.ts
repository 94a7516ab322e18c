import type { ChangedFile } from '../../core/change.ts';
import type { Span } from '../../languages/model/source-model.ts';
import { tokensOf } from '../../languages/model/source-text.ts';
import { filesMentioning } from '../../platform/git/search.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import type { DocumentLine, PromptDocument } from '../../services/models/prompt-document.ts';
import { fileDocument, markChanges, showFile } from '../brief/files.ts';
import type { Evidence } from '../check.ts';
import { editedTests, functionsIn, functionsNamedBy } from '../tests/edited-tests.ts';
import { sortEdits } from '../tests/test-edits.ts';

// Syntax cannot tell whether a new expectation is right, or whether code was fitted to a test. This gathers what a reader needs to.

const MOST_FILES = 20;
const MOST_FUNCTIONS = 8;
const MOST_TESTS = 5;

/** The parts of files to show, by path. */
type Passages = Map<string, Span[]>;

function add(passages: Passages, path: string, ...spans: Span[]): void {
  passages.set(path, [...(passages.get(path) ?? []), ...spans]);
}

async function markedLines(reader: ChangeReader, { before, after }: ChangedFile): Promise<DocumentLine[]> {
  const [old, now] = [await showFile(reader, before), await showFile(reader, after)];
  return old.unread === undefined && now.unread === undefined ? markChanges(old.lines, now.lines) : [];
}

const wordsInLiterals = (code: string): string[] =>
  tokensOf(code).flatMap((token) => (/^["`]/.test(token) && token.match(/[\p{L}\p{N}]{3,}/gu)) || []);

/** Tests of the base that call an edited function with words which its new lines spell out too. */
async function addFittedTests(reader: ChangeReader, file: ChangedFile, passages: Passages): Promise<void> {
  const added = (await markedLines(reader, file)).filter(({ mark }) => mark === '+');
  for (const declared of await functionsIn(reader, file.path)) {
    const own = added.filter(({ number }) => number >= declared.line && number <= declared.endLine);
    const words = new Set(own.flatMap(({ text }) => text.match(/(?<=["'`/^(|])[\p{L}\p{N}]{3,}|\d{3,}/gu) ?? []));
    const paths =
      words.size > 0 && declared.name.length > 2
        ? await filesMentioning(reader.repository, reader.before.id, [declared.name])
        : [];
    for (const path of paths.filter((each) => reader.roleOf(each) === 'test').slice(0, MOST_TESTS)) {
      const { model } = (await reader.parse(await reader.after.find(path))) ?? {};
      const tests = model?.tests.filter(
        ({ tokens }) =>
          tokens.includes(declared.name) && wordsInLiterals(tokens.join(' ')).some((word) => words.has(word)),
      );
      if (!tests?.length) continue;
      add(passages, path, ...tests.slice(0, MOST_TESTS));
      add(passages, file.path, declared);
    }
    if (passages.size > MOST_FILES) return;
  }
}

async function documentOf({ reader, change }: Evidence, path: string, spans: Span[]): Promise<PromptDocument> {
  const isWanted = ({ number }: DocumentLine): boolean =>
    spans.some(({ line, endLine }) => number >= line && number <= endLine);
  const file = change.files.find((changed) => changed.path === path);
  if (file) return fileDocument(reader, file, await markedLines(reader, file), isWanted);
  const shown = await showFile(reader, await reader.after.find(path));
  const lines = shown.unread === undefined ? shown.lines.filter(isWanted) : [];
  return { name: path, note: 'not changed', place: { source: 'after', file: path }, lines };
}

/** The old and new tests with the code under them. Empty when the change raises no question about tests. */
export async function testQuestion(
  evidence: Evidence,
  isWithheld: (path: string) => boolean,
): Promise<PromptDocument[]> {
  const { reader } = evidence;
  const edits = await sortEdits(evidence, []);
  const passages: Passages = new Map();
  for (const edited of (await editedTests(reader, edits)).slice(0, MOST_FILES)) {
    add(passages, edited.file.path);
    for (const declared of (await functionsNamedBy(reader, edited)).slice(0, MOST_FUNCTIONS))
      add(passages, declared.file.path, declared);
  }
  for (const file of edits.source.filter(({ before, after }) => before && after).slice(0, MOST_FILES))
    await addFittedTests(reader, file, passages);
  const documents: PromptDocument[] = [];
  for (const [path, spans] of passages) if (!isWithheld(path)) documents.push(await documentOf(evidence, path, spans));
  return documents.filter(({ lines }) => lines.length > 0);
}
