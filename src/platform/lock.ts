import { type Database, isBusy, openDatabase } from './sqlite.ts';

export interface Lock {
  release(): void;
}

/** SQLite's lock ends with its process, so a killed one never leaves it taken. Undefined if another has it. */
export function tryLock(file: string, waitMs: number = 0): Lock | undefined {
  const database: Database = openDatabase(file, waitMs);
  try {
    database.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    database.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
  return {
    release() {
      database.exec('ROLLBACK');
      database.close();
    },
  };
}
