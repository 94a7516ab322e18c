import { existsSync } from 'node:fs';
import { messageOf, ReadbackError } from '../../core/errors.ts';
import { type Database, openReadOnly } from '../../platform/sqlite.ts';
import { readPart } from './files.ts';
import type { Session, Store } from './format.ts';
import { isInAny } from './session-files.ts';

const BUSY_MS = 2000;

const isDatabase = (file: string): boolean => readPart(file, 0, 16) === 'SQLite format 3\0';

/** A session in a database is named `FILE#ID`. Undefined for anything that is neither that nor a database. */
export function placeInDatabase(name: string): { file: string; session?: string } | undefined {
  if (existsSync(name)) return isDatabase(name) ? { file: name } : undefined;
  const [, file, session] = /^(.+)#([^#/]+)$/s.exec(name) ?? [];
  return file !== undefined && isDatabase(file) ? { file, session } : undefined;
}

/** All that `read` asks for comes from one state of the database, though its agent goes on writing. */
export function withDatabase<Result>(file: string, read: (database: Database) => Result): Result {
  let database: Database | undefined;
  try {
    database = openReadOnly(file, BUSY_MS);
    database.exec('BEGIN');
    return read(database);
  } catch (error) {
    if (database && !String((error as { code?: unknown }).code).startsWith('SQLITE_')) throw error;
    throw new ReadbackError(`The database ${file} cannot be read (${messageOf(error)}).`);
  } finally {
    // The driver closes a connection only once its statements are collected, and a reader holds up the agent's log.
    if (database?.isInTransaction()) database.exec('ROLLBACK');
    database?.close();
  }
}

/** A database that cannot be read is given whole, so that whoever reads it says why. */
export function sessionsInDatabase(file: string, store: Store, roots: string[]): Session[] {
  if (!existsSync(file)) return [];
  try {
    return withDatabase(file, store.sessions)
      .filter(({ cwd }) => isInAny(cwd ?? undefined, roots))
      .map(({ id, startedAt }) => ({ file: `${file}#${id}`, startedAt }));
  } catch (error) {
    if (error instanceof ReadbackError) return [{ file }];
    throw error;
  }
}
