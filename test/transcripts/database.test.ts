import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findTranscripts } from '../../src/agents/transcripts/discover.ts';
import { readTranscript } from '../../src/agents/transcripts/index.ts';
import { filesRead } from '../../src/agents/transcripts/lookups.ts';
import { isWritten } from '../../src/agents/transcripts/stored.ts';
import { openDatabase } from '../../src/platform/sqlite.ts';
import { tempFolder } from '../support/repo.ts';

/** OpenCode's database, still open as it is while OpenCode runs. */
function openCodeHome() {
  const HOME = join(tempFolder(), 'a #1?');
  const file = join(HOME, '.local/share/opencode/opencode.db');
  mkdirSync(dirname(file), { recursive: true });
  const database = openDatabase(file, 0);
  onTestFinished(() => database.close());
  database.exec(`PRAGMA journal_mode = WAL;
    CREATE TABLE session (id, parent_id, directory, time_created);
    CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, data);
    INSERT INTO session VALUES ('main', NULL, '/shop', 1), ('child', 'main', '/shop', 2), ('far', NULL, '/else', 3)`);
  let time = 10;
  const add = (session, part) => {
    time += 1;
    database.run(
      'INSERT INTO message VALUES (?, ?, ?, ?)',
      `m${time}`,
      session,
      time,
      JSON.stringify({ role: 'assistant', time: { created: time } }),
    );
    database.run(
      'INSERT INTO part VALUES (?, ?, ?)',
      `p${time}`,
      `m${time}`,
      typeof part === 'string' ? part : JSON.stringify(part),
    );
  };
  return { HOME, file, database, add };
}

const tool = (name, input, metadata = {}) => ({
  type: 'tool',
  tool: name,
  state: { status: 'completed', input, metadata },
});

test('reads a session while its agent writes, with each piece of work of a subagent once', async () => {
  const { HOME, file, database, add } = openCodeHome();
  for (const command of ['first', 'second']) {
    add('main', tool('task', {}, { sessionId: 'child' }));
    add('child', tool('bash', { command }, { exit: 0 }));
  }
  add('main', '{"cut');
  add('main', tool('read', { filePath: 'a.js' }));
  database.exec('BEGIN IMMEDIATE');
  add('main', { type: 'text', text: 'Not committed.' });
  expect(await findTranscripts(['/shop'], { HOME })).toEqual([`${file}#main`]);
  const events = [];
  const summary = await readTranscript(`${file}#main`, (event) => events.push(event));
  expect(summary).toMatchObject({ agent: 'opencode', cwd: '/shop', unknownRecords: 1 });
  expect(events).toMatchObject([
    { kind: 'command', command: 'first', subagent: 'child', line: 2 },
    { kind: 'delegation', isRecorded: true },
    { kind: 'command', command: 'second', subagent: 'child', line: 3 },
    { kind: 'delegation', isRecorded: true },
  ]);
  expect(filesRead(`${file}#main`, '/shop')).toEqual(['/shop/a.js']);
});

test('never guesses which session is meant', async () => {
  const { file } = openCodeHome();
  await expect(readTranscript(file, () => {})).rejects.toThrow('far (in /else), main (in /shop)');
  await expect(readTranscript(`${file}#gone`, () => {})).rejects.toThrow('holds no session gone');
  expect([`${file}#main`, `${file}#gone`].map(isWritten)).toEqual([true, false]);
});

test('a damaged database is found, and named as unreadable', async () => {
  const HOME = tempFolder();
  const file = join(HOME, '.openclaw/agents/main/agent/openclaw-agent.sqlite');
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `SQLite format 3\0${'x'.repeat(5000)}`);
  expect(await findTranscripts(['/shop'], { HOME })).toEqual([file]);
  await expect(readTranscript(file, () => {})).rejects.toThrow(`The database ${file} cannot be read`);
});
