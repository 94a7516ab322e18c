import { readFileSync, realpathSync, statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { messageOf, ReadbackError } from '../../core/errors.ts';
import { megabytes } from '../../core/limits.ts';
import { toContent } from '../../platform/git/tree.ts';
import type { Masker } from '../../platform/secrets/masker.ts';
import { isSensitiveFile } from '../../platform/secrets/sensitive-files.ts';
import { linesOf, type PromptDocument } from '../../services/models/prompt-document.ts';

const LONGEST_CLAIM = 4000;
const MOST_FILES = 20;
const MOST_BYTES = 1024 * 1024;
const OWN_NAMES = ['claim', 'survey'] as const;

/** Words under attack. They can be quoted, but measure nothing. */
export function underAttack(name: (typeof OWN_NAMES)[number], text: string): PromptDocument {
  return { name, place: { source: 'proposal' }, lines: linesOf(text) };
}

export function checkedClaim(given: string): string {
  const claim = given.trim();
  if (claim === '') throw new ReadbackError('The claim is empty. Say in a sentence what you believe.');
  if (claim.length > LONGEST_CLAIM)
    throw new ReadbackError(
      `The claim is longer than ${LONGEST_CLAIM} characters. Say it in a sentence, and give the rest as a file with --evidence.`,
    );
  return claim;
}

function readEvidence(path: string, name: string, room: number): Buffer {
  const refusal = (words: string): ReadbackError => new ReadbackError(`The evidence ${name} ${words}`);
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw refusal('does not exist. Check the path.');
    if (!stats.isFile()) throw refusal('is not a plain file. Name each file, and save the output of a command first.');
    if (isSensitiveFile(path) || isSensitiveFile(realpathSync(path)))
      throw refusal('is a file for credentials, which is never sent. Copy the lines that matter into another file.');
    if (stats.size > room) throw refusal(`takes the total over ${megabytes(MOST_BYTES)}. Give the part that matters.`);
    return readFileSync(path);
  } catch (error) {
    throw error instanceof ReadbackError ? error : refusal(`cannot be read (${messageOf(error)}). Check the path.`);
  }
}

/** Whole or not at all: what was cut off might be the part that refutes the claim. */
export async function evidenceDocuments(
  given: readonly string[],
  cwd: string,
  masker: Masker,
): Promise<PromptDocument[]> {
  const paths = new Map(given.map((path) => [resolve(cwd, path), path]));
  if (paths.size > MOST_FILES)
    throw new ReadbackError(`There are more than ${MOST_FILES} files of evidence. Give those that matter most.`);
  const documents: PromptDocument[] = [];
  let room = MOST_BYTES;
  for (const [path, typed] of paths) {
    const inside = relative(cwd, path);
    const file = inside === '' || inside.startsWith('..') ? typed : inside;
    const bytes = readEvidence(path, file, room);
    room -= bytes.length;
    const { text, unread } = toContent(bytes);
    if (text === undefined) throw new ReadbackError(`The evidence ${file} is ${unread}. Save it as UTF-8 text.`);
    if (text.trim() === '') throw new ReadbackError(`The evidence ${file} is empty. Fill it, or leave it out.`);
    // Colours in a saved log would break up both quotes and secrets.
    const lines = linesOf(await masker.mask(stripVTControlCharacters(text)));
    const name = OWN_NAMES.some((own) => own === file) ? `./${file}` : file;
    documents.push({ name, note: 'given as evidence', place: { source: 'output', file }, lines });
  }
  return documents;
}
