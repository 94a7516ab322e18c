import { join } from 'node:path';
import { decompress } from 'fzstd';
import { foldersIn } from '../../platform/paths.ts';
import { sessionsInDatabase } from '../transcripts/database.ts';
import type { Session, Store, StoredSession } from '../transcripts/format.ts';
import { asString, type Json, parseObject } from '../transcripts/json.ts';
import { databaseFile } from './database-file.ts';

interface Row {
  seq: number;
  event_json: string | null;
  /** A long record is kept compressed instead. */
  event_zstd?: ArrayBuffer | null;
}

const ROWS_AT_ONCE = 200;

function recordOf({ event_json, event_zstd }: Row): Json | undefined {
  if (!event_zstd) return parseObject(event_json ?? '');
  try {
    return parseObject(new TextDecoder().decode(decompress(new Uint8Array(event_zstd))));
  } catch {
    return undefined;
  }
}

/** Each row is what a line of the older session files was. A subagent's session is one of its own. */
export const store: Store = {
  tables: ['transcript_events'],
  sessions: (database) =>
    database
      .all<Row & Omit<StoredSession, 'cwd'>>(
        `SELECT events.*, session_id AS id, created_at AS startedAt FROM transcript_events AS events
         JOIN (SELECT session_id, min(seq) AS seq FROM transcript_events GROUP BY session_id) USING (session_id, seq)
         ORDER BY created_at, session_id`,
      )
      .map((row) => ({ id: row.id, startedAt: row.startedAt, cwd: asString(recordOf(row)?.cwd) ?? null })),
  has: (database, session) =>
    database.all('SELECT seq FROM transcript_events WHERE session_id = ? LIMIT 1', session).length > 0,
  *records(database, session) {
    for (let after: number | undefined = -1; after !== undefined; ) {
      const rows: Row[] = database.all(
        `SELECT * FROM transcript_events WHERE session_id = ? AND seq > ? ORDER BY seq LIMIT ${ROWS_AT_ONCE}`,
        session,
        after,
      );
      for (const row of rows) yield recordOf(row);
      after = rows.at(-1)?.seq;
    }
  },
};

export function findSessions(home: string, roots: string[]): Session[] {
  return foldersIn(join(home, 'agents')).flatMap((agent) =>
    sessionsInDatabase(databaseFile(join(home, 'agents', agent, 'agent')), store, roots),
  );
}
