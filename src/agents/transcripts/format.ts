import type { Database } from '../../platform/sqlite.ts';
import type { Json } from './json.ts';
import type { Entry, Tally } from './records.ts';
import type { TranscriptEvent } from './transcript.ts';

export type Emit = (event: TranscriptEvent) => void;

/** Where and when a record was written. */
export interface RecordPosition {
  line: number;
  time?: number;
  isInherited?: boolean;
}

/** The files that a transcript refers to. */
export interface OtherFiles {
  claim(file: string): boolean;
  follow(reading: Reading, format: Format): boolean;
  catchUp(time?: number): void;
}

/** What the reader of one file works with. */
export interface Reading {
  file: string;
  emit: Emit;
  tally: Tally;
  subagents: OtherFiles;
}

export interface Reader {
  /** The folder in which the session began. */
  cwd?: string;
  /** False for a record of an unknown kind. */
  take(record: Json, line: number): boolean;
  end(): void;
}

/** The line of the value at a path of a document, or else of the nearest value around it. */
export type LineOf = (...path: (string | number)[]) => number;

export interface Session {
  file: string;
  startedAt?: number;
}

export interface StoredSession {
  id: string;
  /** The folder in which it began. */
  cwd: string | null;
  startedAt: number;
}

/** How an agent keeps all its sessions in one SQLite database. */
export interface Store {
  /** The tables that tell its database from any other. */
  tables: string[];
  /** The main sessions, oldest first. */
  sessions(database: Database): StoredSession[];
  has(database: Database, session: string): boolean;
  /** In their order. A damaged one is undefined. */
  records(database: Database, session: string): Iterable<Json | undefined>;
}

export interface Format {
  store?: Store;
  /** The main sessions in the person's folder of the agent that began in one of `roots` or below. */
  findSessions?(home: string, roots: string[], env: NodeJS.ProcessEnv): Session[];
  isCompaction?(record: Json): boolean;
  /** For a record of a prompt, its text and whether a person typed it. `answer` for a record of the model's. */
  asPrompt?(record: Json): { text: string; isTyped: boolean } | 'answer' | undefined;
  /** The paths of the files that a record shows the model being given. */
  filesReadIn?(record: Json): (string | undefined)[];
  /** Matches the start of a transcript that is one document. */
  documentStart?: RegExp;
  /** Whether this record, near the start of a JSON Lines file, can only be this agent's. */
  recognises?(record: Json): boolean;
  /** Matches the start of lines that are not worth parsing. */
  bulk?: RegExp;
  /** The records of a transcript that is one document, if it is this agent's. */
  unfold?(document: Json, lineOf: LineOf): Entry[] | undefined;
  open(reading: Reading): Reader;
}

export function readAll(entries: Iterable<Entry>, reader: Reader, tally: Tally): void {
  for (const { record, line } of entries) {
    if (!reader.take(record, line)) tally.unknownRecords += 1;
  }
  reader.end();
}
