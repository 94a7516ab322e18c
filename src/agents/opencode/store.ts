import type { Database } from '../../platform/sqlite.ts';
import type { Store, StoredSession } from '../transcripts/format.ts';
import { asNumber, asObject, asString, type Json, parseObject } from '../transcripts/json.ts';

type Part = Json | undefined;

function headOf(database: Database, id: string): Json | undefined {
  return database.all<Json>('SELECT directory, parent_id AS parentID FROM session WHERE id = ?', id)[0];
}

function partsOf(database: Database, session: string, from: number, until: number): Part[] {
  const messages = database.all<{ id: string; data: string }>(
    'SELECT id, data FROM message WHERE session_id = ? AND time_created >= ? AND time_created < ? ORDER BY time_created, id',
    session,
    from,
    until,
  );
  return messages.flatMap(({ id, data }) => {
    const message = parseObject(data);
    return database.all<{ data: string }>('SELECT data FROM part WHERE message_id = ? ORDER BY id', id).map((row) => {
      const part = parseObject(row.data);
      return part && message && { ...part, message };
    });
  });
}

/** Gives each task the records of its subagent. A later task can take the same subagent up again. */
function recordsOf(database: Database, line: string[], from = 0, until = Number.MAX_SAFE_INTEGER): Part[] {
  const session = line.at(-1) as string;
  const parts = partsOf(database, session, from, until);
  const takenUpAt = new Map<string, number>();
  for (const part of parts.toReversed()) {
    const child = part?.tool === 'task' && asString(asObject(asObject(part.state).metadata).sessionId);
    if (!part || !child || line.includes(child) || !headOf(database, child)) continue;
    const start = asNumber(asObject(asObject(part.message).time).created) ?? 0;
    part.delegated = { id: child, records: recordsOf(database, [...line, child], start, takenUpAt.get(child)) };
    takenUpAt.set(child, start);
  }
  return [{ session: headOf(database, session) }, ...parts];
}

/** Its records are those of an export. */
export const store: Store = {
  tables: ['session', 'message', 'part'],
  sessions: (database) =>
    database.all<StoredSession>(
      'SELECT id, directory AS cwd, time_created AS startedAt FROM session WHERE parent_id IS NULL ORDER BY time_created, id',
    ),
  has: (database, session) => headOf(database, session) !== undefined,
  records: (database, session) => recordsOf(database, [session]),
};
