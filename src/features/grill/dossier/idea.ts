import { readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { readText } from '../../../agents/setup/text-file.ts';
import { messageOf, ReadbackError } from '../../../core/errors.ts';
import { isSensitiveFile } from '../../../platform/secrets/sensitive-files.ts';

export interface Idea {
  text: string;
  /** The file or folder, as it was given. */
  source?: string;
}

const MOST_KILOBYTES = 200;
/** Spec Kit's and OpenSpec's, from why to how. Any other document follows them. */
const READING_ORDER = ['proposal.md', 'spec.md', 'specs/', 'plan.md', 'design.md', 'data-model.md', 'tasks.md'];
const MAIN_DOCUMENTS = ['proposal.md', 'spec.md', 'plan.md'];
const DOCUMENT = /\.(md|markdown|mdx|txt|rst|adoc|ya?ml|json)$/i;
/** Sentences in these scripts have no spaces either. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

function looksLikePath(given: string): boolean {
  if (given.includes('\n')) return false;
  const startsAsPath = /^(\.{1,2}|~)?\//.test(given);
  if (/\s/.test(given)) return startsAsPath && DOCUMENT.test(given);
  if (UNSPACED.test(given)) return DOCUMENT.test(given) || given.endsWith('/');
  return DOCUMENT.test(given) || /[/\\]/.test(given);
}

function statsAt(path: string): { isDirectory(): boolean; size: number } | undefined {
  try {
    return statSync(path);
  } catch {
    // Most sentences are no path at all: too long for one, for a start.
    return undefined;
  }
}

function requireSmall(bytes: number, what: string): void {
  if (bytes > MOST_KILOBYTES * 1024)
    throw new ReadbackError(`${what} is larger than ${MOST_KILOBYTES} KB. Grill one part of the plan at a time.`);
}

const tidy = (text: string): string => text.replace(/\r\n?/g, '\n').trim();

function readDocument(path: string, name: string): string {
  if (isSensitiveFile(path)) throw new ReadbackError(`${name} holds credentials. Give the path of a plan.`);
  requireSmall(statsAt(path)?.size ?? 0, name);
  const text = readText(path) ?? '';
  if (text.includes('\0')) throw new ReadbackError(`${name} is not UTF-8 text. Save the plan as a plain UTF-8 file.`);
  return tidy(text);
}

/** Links are not followed, since they may lead anywhere. */
function documentsIn(folder: string, below = ''): string[] {
  return readdirSync(join(folder, below), { withFileTypes: true }).flatMap((entry) => {
    const name = `${below}${entry.name}`;
    if (entry.isDirectory()) return /^(specs|contracts)\//.test(`${name}/`) ? documentsIn(folder, `${name}/`) : [];
    const isDocument = below.startsWith('contracts/') ? DOCUMENT.test(name) : name.endsWith('.md');
    return entry.isFile() && isDocument ? name : [];
  });
}

function readFolder(folder: string, given: string): string {
  const place = (name: string): number => [...READING_ORDER, ''].findIndex((start) => name.startsWith(start));
  const names = documentsIn(folder).sort();
  const texts = names
    .sort((a, b) => place(a) - place(b))
    .map((name) => ({ name, text: readDocument(join(folder, name), join(given, name)) }));
  return texts.flatMap(({ name, text }) => (text ? `<!-- ${name} -->\n${text}` : [])).join('\n\n');
}

function readSource(given: string, cwd: string): string | undefined {
  const path = resolve(cwd, given.replace(/^~(?=\/)/, homedir));
  const stats = statsAt(path);
  if (!stats) {
    if (!looksLikePath(given)) return undefined;
    throw new ReadbackError(`There is no file or folder at ${given}. Check the path, or say the idea in a sentence.`);
  }
  if (!stats.isDirectory()) return readDocument(path, given);
  if (!MAIN_DOCUMENTS.some((name) => statsAt(join(path, name))))
    throw new ReadbackError(
      `The folder ${given} has no spec.md, plan.md or proposal.md. Name one feature's or change's folder, or say the idea in a sentence.`,
    );
  try {
    return readFolder(path, given);
  } catch (error) {
    throw error instanceof ReadbackError ? error : new ReadbackError(`Cannot read ${given} (${messageOf(error)}).`);
  }
}

/** The idea itself, the path of a plan, or the folder of a Spec Kit feature or an OpenSpec change. */
export function readIdea(given: string, cwd: string): Idea {
  const words = tidy(given);
  if (words === '') throw new ReadbackError('The idea is blank. Say it in a sentence, or give the path of a plan.');
  requireSmall(Buffer.byteLength(words), 'The idea');
  const text = readSource(words, cwd);
  if (text === undefined) return { text: words };
  if (text === '') throw new ReadbackError(`${words} is blank. Write the plan there, or say the idea in a sentence.`);
  requireSmall(Buffer.byteLength(text), words);
  return { text, source: words };
}
