import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { medians, nodeStartUp, readback, repository, run, scratch, write } from './support.mjs';

const ENTRIES = 1_000_000;
const [DAYS, JOBS] = [730, 20];

/** One real verdict and its sums are copied, as two years of verdicts and of 20 jobs. Drift does not read the chain. */
export default function measure() {
  const root = repository('drifting', { 'src/a.js': 'export const a = 1;\n' });
  write(root, { 'src/a.js': 'export const a = 2;\n' });
  run(root, readback('verify', '--static'));
  const states = join(scratch, 'state/repositories');
  const journal = new Database(
    join(
      states,
      readdirSync(states).find((name) => name.startsWith('drifting')),
      'journal.sqlite',
    ),
  );
  const upTo = (last) =>
    `(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${last}) SELECT i FROM n)`;
  journal.exec(`
    INSERT INTO entries (time, kind, key, hash, body) SELECT time, kind, key, hash, body FROM entries, ${upTo(ENTRIES - 1)} WHERE id = 1;
    INSERT INTO tallies SELECT date('now'), 'job', 'job-' || i, 'passed', 1 FROM ${upTo(JOBS)};
    INSERT INTO tallies SELECT day, kind, name, 'failed', 1 FROM tallies;
    INSERT INTO tallies SELECT date(day, -i || ' days'), kind, name, outcome, 30 FROM tallies, ${upTo(DAYS)};`);
  journal.close();
  const times = medians({ node: nodeStartUp, drift: () => run(root, readback('drift')) }, 5);
  return [
    ['a journal of a million entries', times.drift / 1000, 2, 's'],
    ['the same', times.drift / times.node, undefined, 'start-ups'],
  ];
}
