import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

export type SqlValue = string | number | null;

/** The little of SQLite that Readback uses, so that the driver can be swapped. */
export interface Database {
  exec(sql: string): void;
  all<Row>(sql: string, ...values: SqlValue[]): Row[];
  run(sql: string, ...values: SqlValue[]): void;
  isInTransaction(): boolean;
  close(): void;
}

export function loadDriver(): typeof import('libsql') {
  return createRequire(import.meta.url)('libsql');
}

export function isBusy(error: unknown): boolean {
  return /database is locked/.test(String(error));
}

export function openDatabase(path: string, busyMilliseconds: number): Database {
  const database = new (loadDriver())(path);
  database.exec(`PRAGMA busy_timeout = ${busyMilliseconds}`);
  return {
    exec: (sql) => void database.exec(sql),
    all: <Row>(sql: string, ...values: SqlValue[]) => database.prepare(sql).all(values) as Row[],
    run: (sql, ...values) => void database.prepare(sql).run(values),
    isInTransaction: () => database.inTransaction,
    close: () => void database.close(),
  };
}

/** For another program's database, which that program may be writing. */
export function openReadOnly(path: string, busyMilliseconds: number): Database {
  return openDatabase(`${pathToFileURL(path).href}?mode=ro`, busyMilliseconds);
}
