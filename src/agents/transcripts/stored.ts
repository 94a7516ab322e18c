import { existsSync } from 'node:fs';
import { ReadbackError } from '../../core/errors.ts';
import type { Database } from '../../platform/sqlite.ts';
import type { Agent } from '../agent.ts';
import { AGENTS } from '../list.ts';
import { placeInDatabase, withDatabase } from './database.ts';
import type { Store } from './format.ts';
import type { Entry, Tally } from './records.ts';

// The sessions that agents keep in databases.

const MOST_LISTED = 5;

export interface Source {
  agent: Agent;
  entries: Iterable<Entry>;
}

function ownerOf(database: Database, file: string): { agent: Agent; store: Store } {
  const tables = database.all<{ name: string }>('SELECT name FROM sqlite_master').map(({ name }) => name);
  for (const agent of AGENTS) {
    const { store } = agent.transcripts;
    if (store?.tables.every((table) => tables.includes(table))) return { agent, store };
  }
  throw new ReadbackError(`${file} is a database, but holds no sessions that Readback knows.`);
}

/** The newest may be of another project, so none is picked. */
function onlySession(database: Database, store: Store, file: string): string {
  const sessions = store.sessions(database);
  if (sessions[0] && sessions.length === 1) return sessions[0].id;
  if (sessions.length === 0) throw new ReadbackError(`${file} holds no session.`);
  const newest = sessions.slice(-MOST_LISTED).map(({ id, cwd }) => `${id} (in ${cwd})`);
  throw new ReadbackError(
    `${file} holds ${sessions.length} sessions. Name one as ${file}#ID. The newest: ${newest.reverse().join(', ')}.`,
  );
}

function* entriesOf(records: ReturnType<Store['records']>, tally: Tally): Generator<Entry> {
  let line = 0;
  for (const record of records) {
    line += 1;
    tally.records += 1;
    if (record) yield { record, line };
    else tally.unknownRecords += 1;
  }
}

/** Undefined unless `name` is a database or a session in one. A record's number stands for its line. */
export function readStored<Result>(name: string, tally: Tally, read: (source: Source) => Result): Result | undefined {
  const place = placeInDatabase(name);
  if (!place) return undefined;
  return withDatabase(place.file, (database) => {
    const { agent, store } = ownerOf(database, place.file);
    const session = place.session ?? onlySession(database, store, place.file);
    if (!store.has(database, session)) throw new ReadbackError(`${place.file} holds no session ${session}.`);
    return read({ agent, entries: entriesOf(store.records(database, session), tally) });
  });
}

/** Empty unless `name` is a whole database. */
export function sessionIdsIn(name: string): string[] {
  const place = placeInDatabase(name);
  if (!place || place.session !== undefined) return [];
  return withDatabase(name, (database) => ownerOf(database, name).store.sessions(database)).map(({ id }) => id);
}

/** Whether an agent has written the transcript that its hook names. */
export function isWritten(name: string): boolean {
  if (existsSync(name)) return true;
  try {
    return readStored(name, { records: 0, unknownRecords: 0 }, () => true) ?? false;
  } catch (error) {
    if (error instanceof ReadbackError) return false;
    throw error;
  }
}
