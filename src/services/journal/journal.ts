import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDiskFull, messageOf, ReadbackError } from '../../core/errors.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import type { Report } from '../../core/verdict.ts';
import { unlessUnwritable } from '../../platform/json-file.ts';
import { type Database, isBusy, openDatabase, type SqlValue } from '../../platform/sqlite.ts';
import type { TurnRecord } from '../conversations/turn-record.ts';
import { type DailyTally, type Tally, talliesOfVerdict } from './tally.ts';
import { journalWait } from './wait.ts';

const FORMAT_VERSION = 1;
const PAGE = 500;

const SCHEMA = `
  CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL, hash TEXT NOT NULL, body TEXT NOT NULL
  );
  CREATE INDEX entries_by_key ON entries (kind, key);
  CREATE INDEX entries_by_kind ON entries (kind);
  CREATE TABLE tallies (
    day TEXT, kind TEXT, name TEXT, outcome TEXT, amount INTEGER NOT NULL, PRIMARY KEY (day, kind, name, outcome)
  ) WITHOUT ROWID;
  CREATE TRIGGER no_update BEFORE UPDATE ON entries BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
  CREATE TRIGGER no_delete BEFORE DELETE ON entries BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
  PRAGMA user_version = ${FORMAT_VERSION};`;

interface Row {
  id: number;
  time: string;
  kind: string;
  key: string;
  hash: string;
  body: string;
}

/** The body of each kind of entry. A kind's owner adds it here with `declare module`. */
export interface Bodies {
  /** `changed` holds the first paths of the change. */
  verdict: Report & { changed?: { paths: string[]; files: number }; turn?: TurnRecord; flags?: string[] };
}

export type Kind = keyof Bodies;

export type Entry<Of extends Kind = Kind> = {
  [Each in Of]: Omit<Row, 'kind' | 'body'> & { kind: Each; body: Bodies[Each] };
}[Of];

export interface Query<Of extends Kind = Kind> {
  id?: number;
  kind?: Of;
  key?: string;
  /** Kinds to leave out. */
  except?: readonly string[];
  /** Only entries with a higher id. */
  after?: number;
  /** Only entries with a lower id. */
  before?: number;
  /** Texts that the stored JSON must hold, in either case. */
  holds?: readonly string[];
  oldestFirst?: boolean;
  limit: number;
}

export interface ChainCheck {
  /** How many entries, from the first, are intact. */
  entries: number;
  lastHash: string | null;
  broken?: { id: number; reason: string };
}

function chainHash(previous: string | null, row: Omit<Row, 'hash'>): string {
  return fingerprint(previous, row.id, row.time, row.kind, row.key, row.body);
}

export const journalFile = (folder: string): string => join(folder, 'journal.sqlite');

/** An append-only, hash-chained log. What `append` has returned survives a crash. */
export class Journal {
  readonly path: string;
  readonly #database: Database;
  #inTransaction = false;

  constructor(folder: string) {
    this.path = journalFile(folder);
    const begun = join(folder, 'journal.begun');
    try {
      // A journal that was moved aside makes room for a new one.
      if (!existsSync(this.path)) rmSync(begun, { force: true });
      this.#database = openDatabase(this.path, journalWait());
      // Not WAL: the bundled SQLite is older than the fix for a race that can corrupt a WAL database.
      this.#database.exec('PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = NORMAL');
      if (this.#version() === 0) this.transaction(() => this.#version() === 0 && this.#begin(existsSync(begun)));
    } catch (error) {
      if (error instanceof ReadbackError) throw error;
      throw (
        this.#explained(error) ??
        new ReadbackError(
          `Cannot open the journal ${this.path} (${messageOf(error)}). Restore it, or move it aside to start a new one.`,
        )
      );
    }
    if (!existsSync(begun)) unlessUnwritable(() => writeFileSync(begun, ''));
    if (this.#version() > FORMAT_VERSION)
      throw new ReadbackError(`The journal ${this.path} was written by a newer Readback. Upgrade Readback.`);
  }

  /** No other process writes between the reads and the writes of `work`. */
  transaction<T>(work: () => T): T {
    if (this.#inTransaction) return work();
    this.#inTransaction = true;
    try {
      this.#database.exec('BEGIN IMMEDIATE');
      const result = work();
      this.#database.exec('COMMIT');
      return result;
    } catch (error) {
      if (this.#database.isInTransaction()) this.#database.exec('ROLLBACK');
      throw this.#explained(error) ?? error;
    } finally {
      this.#inTransaction = false;
    }
  }

  /** `key` is what entries of that kind are looked up by. `sums` go into the day's, as a verdict's do by themselves. */
  append<Of extends Kind>(kind: Of, key: string, body: Bodies[Of], sums: readonly Tally[] = []): Entry<Of> {
    return this.transaction(() => {
      const [last] = this.#database.all<Pick<Row, 'hash'>>('SELECT hash FROM entries ORDER BY id DESC LIMIT 1');
      const row = {
        id: this.#lastIssuedId() + 1,
        time: new Date().toISOString(),
        kind,
        key,
        body: JSON.stringify(body),
      };
      const hash = chainHash(last?.hash ?? null, row);
      this.#database.run('INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)', row.id, row.time, kind, key, hash, row.body);
      this.#tally(row.time.slice(0, 10), kind === 'verdict' ? talliesOfVerdict(body as Report) : sums);
      return { ...row, hash, body };
    });
  }

  /** Newest first. */
  find<Of extends Kind = Kind>({
    limit,
    except = [],
    holds = [],
    after = 0,
    before,
    oldestFirst,
    ...match
  }: Query<Of>): Entry<Of>[] {
    type Test = [sql: string, value: SqlValue | undefined];
    const tests = [
      ...Object.entries(match).map(([column, value]): Test => [`${column} = ?`, value]),
      ...except.map((kind): Test => ['kind != ?', kind]),
      ...holds.map((text): Test => ["body LIKE ? ESCAPE '!'", `%${text.replace(/[!%_]/g, '!$&')}%`]),
      ['id > ?', after] as Test,
      ['id < ?', before] as Test,
    ].filter(([, value]) => value !== undefined);
    const where = tests.map(([sql]) => sql).join(' AND ');
    const values = tests.map(([, value]) => value as SqlValue);
    return this.#database
      .all<Row>(
        `SELECT * FROM entries WHERE ${where} ORDER BY id ${oldestFirst ? 'ASC' : 'DESC'} LIMIT ?`,
        ...values,
        limit,
      )
      .map(({ id, time, kind, key, hash, body }) => ({
        id,
        time,
        kind: kind as Of,
        key,
        hash,
        body: this.#parse(id, body) as Bodies[Of],
      }));
  }

  /** As `find`, for a caller that does not know how far it must read. */
  *each<Of extends Kind = Kind>(query: Omit<Query<Of>, 'limit'>): Generator<Entry<Of>> {
    for (let [rest, limit] = [query, 8]; ; limit = Math.min(limit * 4, PAGE)) {
      const entries = this.find({ ...rest, limit });
      yield* entries;
      if (entries.length < limit) return;
      rest = { ...rest, [query.oldestFirst ? 'after' : 'before']: entries.at(-1)?.id };
    }
  }

  latest<Of extends Kind>(kind: Of, key: string): Entry<Of> | undefined {
    return this.find({ kind, key, limit: 1 })[0];
  }

  kinds(): string[] {
    return this.#distinct('kind', '1');
  }

  keysOf(kind: Kind): string[] {
    return this.#distinct('key', 'kind = ?1', kind);
  }

  /** The sums that `append` keeps beside the entries, oldest day first. */
  tallies(): DailyTally[] {
    // One text, since the driver takes far longer over a row than SQLite does.
    const fields = "'day', day, 'kind', kind, 'name', name, 'outcome', outcome, 'amount', amount";
    const sql = `SELECT json_group_array(json_object(${fields}) ORDER BY day) AS json FROM tallies`;
    return JSON.parse(this.#database.all<{ json: string }>(sql)[0]?.json ?? '[]');
  }

  checkChain(): ChainCheck {
    const issued = this.#lastIssuedId();
    const check: ChainCheck = { entries: 0, lastHash: null };
    for (;;) {
      const rows = this.#database.all<Row>(
        'SELECT * FROM entries WHERE id > ? ORDER BY id LIMIT ?',
        check.entries,
        PAGE,
      );
      for (const row of rows) {
        const id = check.entries + 1;
        if (row.id !== id) return { ...check, broken: { id, reason: 'is missing' } };
        if (row.hash !== chainHash(check.lastHash, row))
          return { ...check, broken: { id, reason: 'does not match its hash' } };
        check.entries = id;
        check.lastHash = row.hash;
      }
      if (rows.length < PAGE)
        return check.entries < issued ? { ...check, broken: { id: check.entries + 1, reason: 'is missing' } } : check;
    }
  }

  close(): void {
    this.#database.close();
  }

  /** One that was emptied in its place starts at 2, so that the chain shows the loss for good. */
  #begin(wasEmptied: boolean): void {
    this.#database.exec(SCHEMA);
    if (wasEmptied) this.#database.exec("INSERT INTO sqlite_sequence VALUES ('entries', 1)");
  }

  #explained(error: unknown): ReadbackError | undefined {
    if (isBusy(error))
      return new ReadbackError(`Another program holds the journal ${this.path} open. Close it there, and try again.`);
    if (isDiskFull(error)) return new ReadbackError(`The disk that holds ${this.path} is full. Free some space.`);
    const isReadOnly = /readonly database/.test(messageOf(error));
    return isReadOnly ? new ReadbackError(`The journal ${this.path} cannot be written. Make it writable.`) : undefined;
  }

  /** Hops from each value to the next in the index, so the number of entries makes no difference. */
  #distinct(column: 'kind' | 'key', where: string, ...values: SqlValue[]): string[] {
    const least = `SELECT min(${column}) FROM entries WHERE ${where}`;
    const sql = `WITH RECURSIVE hops(name) AS (${least} UNION ALL SELECT (${least} AND ${column} > name) FROM hops WHERE name NOTNULL)
      SELECT name FROM hops WHERE name NOTNULL`;
    return this.#database.all<{ name: string }>(sql, ...values).map(({ name }) => name);
  }

  #tally(day: string, sums: readonly Tally[]): void {
    const tallies = sums.filter(({ amount }) => amount > 0);
    if (tallies.length === 0) return;
    this.#database.run(
      `INSERT INTO tallies VALUES ${tallies.map(() => '(?, ?, ?, ?, ?)').join()} ON CONFLICT DO UPDATE SET amount = amount + excluded.amount`,
      ...tallies.flatMap(({ kind, name, outcome, amount }) => [day, kind, name, outcome, amount]),
    );
  }

  #parse(id: number, body: string): unknown {
    try {
      return JSON.parse(body);
    } catch {
      throw new ReadbackError(`Entry ${id} of the journal ${this.path} is damaged. Run \`readback log --check\`.`);
    }
  }

  #version(): number {
    return this.#database.all<{ user_version: number }>('PRAGMA user_version')[0]?.user_version ?? 0;
  }

  /** SQLite remembers this apart from the rows, so entries cut off the end still leave a gap. */
  #lastIssuedId(): number {
    return this.#database.all<{ seq: number }>("SELECT seq FROM sqlite_sequence WHERE name = 'entries'")[0]?.seq ?? 0;
  }
}
