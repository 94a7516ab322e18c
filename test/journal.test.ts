import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { openDatabase } from '../src/platform/sqlite.ts';
import { Journal } from '../src/services/journal/journal.ts';
import { filesUnder, Repo, tempFolder } from './support/repo.ts';

/** A process that appends entries, and prints each one's id once `append` has returned. */
function writerIn(folder) {
  const outfile = join(folder, 'writer.cjs');
  const contents = `import { writeSync } from 'node:fs';
    import { Journal } from './src/services/journal/journal.ts';
    const journal = new Journal(${JSON.stringify(folder)});
    for (let n = 0; n < Number(process.argv[2]); n++) writeSync(1, journal.append('note', String(process.pid), 'x'.repeat(9000)).id + '\\n');`;
  buildSync({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    platform: 'node',
    outfile,
    define: { 'import.meta.url': JSON.stringify(resolve('package.json')) },
  });
  return (entries, killAfter = Infinity) =>
    new Promise((done) => {
      const child = spawn(process.execPath, [outfile, String(entries)], { stdio: ['ignore', 'pipe', 'inherit'] });
      let output = '';
      const acknowledged = () => output.split('\n').slice(0, -1).map(Number);
      child.stdout.on('data', (chunk) => {
        output += chunk;
        if (acknowledged().length >= killAfter) child.kill('SIGKILL');
      });
      child.on('close', () => done({ pid: child.pid, ids: acknowledged() }));
    });
}

function expectAllKept(folder, writers) {
  const journal = new Journal(folder);
  expect(journal.checkChain().broken).toBeUndefined();
  for (const { pid, ids } of writers)
    expect(journal.find({ key: String(pid), limit: 1e6 }).map(({ id }) => id)).toEqual(expect.arrayContaining(ids));
}

describe('the journal', () => {
  test('loses nothing to sixteen writers', { tags: 'slow' }, async () => {
    const folder = tempFolder();
    const write = writerIn(folder);
    const writers = await Promise.all(Array.from({ length: 16 }, () => write(15)));
    expect(new Set(writers.flatMap(({ ids }) => ids)).size).toBe(240);
    expectAllKept(folder, writers);
  });

  test('loses nothing that was acknowledged to a SIGKILL', { tags: 'slow' }, async () => {
    const folder = tempFolder();
    const write = writerIn(folder);
    const writers = [];
    for (const after of [1, 3, 7, 12, 20]) writers.push(await write(1e6, after));
    expect(writers.flatMap(({ ids }) => ids).length).toBeGreaterThanOrEqual(43);
    expectAllKept(folder, writers);
  });
});

describe('log', () => {
  async function withVerdicts() {
    const repo = Repo.create({ a: '0' });
    for (const a of ['1', '2', '3']) await repo.write({ a }).verify(['--static']);
    return { repo, path: filesUnder(repo.home).find((file) => file.endsWith('journal.sqlite')) };
  }

  test('lists verdicts, shows one, and finds the chain intact', async () => {
    const { repo } = await withVerdicts();
    expect(
      JSON.parse((await repo.run(['log', '-n', '2', '--format', 'json'])).stdout).entries.map(({ id, body }) => [
        id,
        body.verdict,
      ]),
    ).toEqual([
      [3, 'pass'],
      [2, 'pass'],
    ]);
    expect((await repo.run(['log', '2'])).stdout).toMatch(/^Entry 2.*\nPASS/);
    expect(await repo.run(['log', '--check'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('intact: 3 entries'),
    });
  });

  test.each([
    ["UPDATE entries SET body = replace(body, 'pass', 'warn') WHERE id = 2", 'entry 2 does not match'],
    ['DELETE FROM entries WHERE id = 2', 'entry 2 is missing'],
    ['DELETE FROM entries WHERE id = 3', 'entry 3 is missing'],
  ])('--check sees %s', { tags: 'slow' }, async (sql, message) => {
    const { repo, path } = await withVerdicts();
    const database = openDatabase(path, 0);
    expect(() => database.exec(sql)).toThrow(/append-only/);
    database.exec(`DROP TRIGGER no_update; DROP TRIGGER no_delete; ${sql}`);
    expect(await repo.run(['log', '--check'])).toMatchObject({ code: 1, stdout: expect.stringContaining(message) });
  });

  test('refuses a journal from a newer Readback, and a damaged one', async () => {
    const { repo, path } = await withVerdicts();
    openDatabase(path, 0).exec('PRAGMA user_version = 99');
    expect(() => new Journal(dirname(path))).toThrow(/newer Readback/);
    writeFileSync(path, 'not a database'.repeat(99));
    expect(await repo.run(['verify', '--static'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('move it aside'),
    });
  });
});
