import { posix } from 'node:path';
import * as z from 'zod/mini';
import { groupBy } from '../../../core/collections.ts';
import type { Answer, Seat } from '../../../core/seat.ts';
import type { OpenChange } from '../../../engine/open-change.ts';
import { isSensitiveFile } from '../../../platform/secrets/sensitive-files.ts';
import { cutTo, measuredDocument } from '../../../services/inquiry/documents.ts';
import { weightOf } from '../../../services/inquiry/file-weight.ts';
import type { PromptDocument } from '../../../services/models/prompt-document.ts';
import { DOCUMENT_RULES, linesOf, presentDocuments } from '../../../services/models/prompt-document.ts';
import { rankFiles } from './relevance.ts';

/** Where a model would look for the code of an idea. */
export interface Leads {
  terms: string[];
  files: string[];
}

const MOST_TERMS = 12;
const MOST_FILES = 8;
const LISTING_TOKENS = 8000;
/** With no more source files than this, the idea's own words find all that there is. */
const SMALL_PROJECT = 10;

const SCOUT = `You are the scout for an idea for a software project. The exhibit "idea" is a person's words, and "files" lists the project. A program will search the project with what you give it.
"terms": up to ${MOST_TERMS} words or identifiers, as this project's code would spell them, that would stand in the places to change and in few others. Translate, if the idea is in another language than the code.
"files": up to ${MOST_FILES} of the listed paths that the work is likeliest to edit, tests included, the likeliest first.

${DOCUMENT_RULES}`;

const schema = z.object({ terms: z.array(z.string()), files: z.nullish(z.array(z.string())) });

export async function isWorthScouting(opened: OpenChange, idea: string): Promise<boolean> {
  const paths = await opened.reader.after.paths();
  const sources = paths.filter((path) => weightOf(path) === 1);
  if (sources.length > SMALL_PROJECT) return true;
  return sources.length > 0 && (await rankFiles(opened, idea, sources)).candidates.length === 0;
}

/** One row for each folder, the source first. */
async function listing(opened: OpenChange, room: number): Promise<PromptDocument> {
  const paths = (await opened.reader.after.paths())
    .filter((path) => weightOf(path) > 0 && !isSensitiveFile(path))
    .sort((a, b) => weightOf(b) - weightOf(a));
  const rows = [...groupBy(paths, (path) => posix.dirname(path))].flatMap(([folder, inside]) =>
    Array.from({ length: Math.ceil(inside.length / 25) }, (_, row) => {
      const names = inside.slice(row * 25, row * 25 + 25).map((path) => posix.basename(path));
      return `${folder}/: ${names.join(' ')}`;
    }),
  );
  return cutTo(await measuredDocument(opened, 'files', rows), room);
}

export async function askForLeads(opened: OpenChange, idea: string, seat: Seat): Promise<Answer<Leads>> {
  const room = Math.min(LISTING_TOKENS, Math.floor(seat.promptTokens / 3));
  const said = cutTo({ name: 'idea', place: { source: 'turn' }, lines: linesOf(idea) }, room);
  const input = presentDocuments([await listing(opened, room), said]);
  const { value, failure } = await seat.ask({ instructions: SCOUT, input }, schema);
  if (failure) return { failure };
  const files = (value.files ?? []).slice(0, MOST_FILES).map((path) => posix.normalize(path.trim()));
  return { value: { terms: value.terms.slice(0, MOST_TERMS).map((term) => term.slice(0, 80)), files } };
}
