import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { readback, repository, run, scratch, write } from './support.mjs';

const ENTRIES = 100_000;
const PAGES = { 'what waits': '/', 'the list of verdicts': '/verdicts', 'a verdict with its diff': '/journal/2' };
const SEARCH = '/verdicts?q=nowhere';

// Starts the server, and prints the median time of each page in ms.
const CLIENT = `
  const [paths, program, ...args] = JSON.parse(process.argv[1]);
  const server = require('node:child_process').spawn(program, args);
  server.stdout.once('data', async (line) => {
    const { origin, search } = new URL(String(line).trim());
    try {
      for (const path of paths) {
        const times = [];
        while (times.length < 9) {
          const began = performance.now();
          const response = await fetch(origin + path + (path.includes('?') ? '&' : '?') + search.slice(1));
          if (!response.ok) throw new Error(path + ' gave ' + response.status);
          await response.text();
          times.push(performance.now() - began);
        }
        console.log(times.sort((a, b) => a - b)[4]);
      }
    } finally {
      server.kill();
    }
  });`;

/** One real verdict with a finding is copied. The pages do not read the chain. */
export default function measure() {
  const test = (word) => `import test from 'node:test';\n${word}('adds', () => {\n  assert.equal(add(1, 2), 3);\n});\n`;
  const root = repository('browsed', { 'test/a.test.js': test('test') });
  write(root, { 'test/a.test.js': test('test.skip') });
  run(root, readback('verify', '--static'), [0, 1]);
  const command = JSON.stringify([[SEARCH, ...Object.values(PAGES)], ...readback('ui', '--port', '0')]);
  const times = () => run(root, [process.execPath, '-e', CLIENT, command]).trim().split('\n').map(Number);
  const [, ...few] = times();
  const states = join(scratch, 'state/repositories');
  const folder = readdirSync(states).find((name) => name.startsWith('browsed'));
  const journal = new Database(join(states, folder, 'journal.sqlite'));
  journal.exec(`
    WITH RECURSIVE n(i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n WHERE i < ${ENTRIES})
    INSERT INTO entries (time, kind, key, hash, body) SELECT time, kind, key, hash, body FROM entries, n WHERE id = 2`);
  journal.close();
  const [search, ...many] = times();
  return [
    ...Object.keys(PAGES).flatMap((name, at) => [
      [`${name}, with 100,000 entries`, many[at], 200, 'ms'],
      ['the same, against a journal of one verdict', many[at] / few[at], undefined, 'times'],
    ]),
    ['a search of them all that finds nothing', search, 1000, 'ms'],
  ];
}
