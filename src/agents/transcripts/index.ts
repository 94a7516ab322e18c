import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf, ReadbackError } from '../../core/errors.ts';
import { limits, megabytes } from '../../core/limits.ts';
import { AGENTS, EXPORTED_TRANSCRIPTS, titlesOf } from '../list.ts';
import { readPart } from './files.ts';
import { type Emit, readAll } from './format.ts';
import { recordsOf, type Tally } from './records.ts';
import { readStored, type Source } from './stored.ts';
import { Subagents } from './subagents.ts';
import type { TranscriptEvent, TranscriptSummary } from './transcript.ts';

const WITH_FILES = AGENTS.filter(({ exportCommand }) => !exportCommand);
const NEXT_STEP = `Give a session file of ${titlesOf(WITH_FILES, 'or')}, or ${EXPORTED_TRANSCRIPTS}.`;
/** How many records may come before one that tells the format. */
const RECORDS_TO_TELL = 200;
/** An opening brace alone on its line, or what an agent's own document begins with. */
const DOCUMENT_STARTS = [/^\{\s*\n/, ...AGENTS.flatMap(({ transcripts }) => transcripts.documentStart ?? [])];

/** Tells the format from the content, and emits the events in the order in which they happened. */
export async function readTranscript(
  file: string,
  onEvent: (event: TranscriptEvent) => void,
): Promise<TranscriptSummary> {
  const tally = { records: 0, unknownRecords: 0 };
  const stored = readStored(file, tally, (source) => replay(file, source, tally, onEvent));
  if (stored) return stored;
  const size = checkedSize(file);
  const start = readPart(file, 0, 4096).trimStart();
  if (start === '') throw new ReadbackError(`The transcript ${file} is empty. ${NEXT_STEP}`);
  const isDocument = DOCUMENT_STARTS.some((pattern) => pattern.test(start));
  const source = isDocument ? await openDocument(file, size, tally) : openLines(file, start, tally);
  if (!source) throw new ReadbackError(`${file} is not a transcript that Readback knows. ${NEXT_STEP}`);
  return replay(file, source, tally, onEvent);
}

function replay(file: string, source: Source, tally: Tally, onEvent: Emit): TranscriptSummary {
  const path = resolve(file);
  const subagents = new Subagents(path);
  try {
    const reader = source.agent.transcripts.open({ file: path, emit: (event) => onEvent(event), tally, subagents });
    readAll(source.entries, reader, tally);
    subagents.catchUp();
    return { agent: source.agent.id, cwd: reader.cwd, ...tally };
  } finally {
    subagents.close();
  }
}

function checkedSize(file: string): number {
  try {
    accessSync(file, constants.R_OK);
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const cause = isMissing ? 'does not exist' : `cannot be read (${messageOf(error)})`;
    throw new ReadbackError(
      `The transcript ${file} ${cause}. Check the path${isMissing ? '' : ' and its permissions'}.`,
    );
  }
  const stats = statSync(file);
  if (stats.isDirectory()) throw new ReadbackError(`${file} is a folder, not a transcript. ${NEXT_STEP}`);
  if (!stats.isFile()) throw new ReadbackError(`${file} is not a regular file. Save the transcript to a file first.`);
  return stats.size;
}

function openLines(file: string, start: string, tally: Tally): Source | undefined {
  // A file that was cut may start in the middle of a record, but one with no record in sight is something else.
  if (!start.includes('"')) return undefined;
  const seen = { records: 0, unknownRecords: 0 };
  for (const { record } of recordsOf(file, seen)) {
    const agent = AGENTS.find(({ transcripts }) => transcripts.recognises?.(record));
    if (agent) return { agent, entries: recordsOf(file, tally, agent.transcripts.bulk) };
    if (seen.records > RECORDS_TO_TELL) break;
  }
  return undefined;
}

async function openDocument(file: string, size: number, tally: Tally): Promise<Source | undefined> {
  if (size > limits.transcriptRecordBytes) {
    const limit = megabytes(limits.transcriptRecordBytes);
    throw new ReadbackError(
      `${file} is one JSON document of more than ${limit}, the most that Readback reads at once. Give a shorter session.`,
    );
  }
  // Loaded late, since the hooks only ever meet JSON Lines.
  const parsed = (await import('./document.ts')).readDocument(file);
  if (!parsed) {
    throw new ReadbackError(`${file} is not valid JSON, and may be cut short. Export or copy the session again.`);
  }
  for (const agent of AGENTS) {
    const entries = agent.transcripts.unfold?.(parsed.document, parsed.lineOf);
    if (!entries) continue;
    tally.records = entries.length;
    return { agent, entries };
  }
  return undefined;
}
