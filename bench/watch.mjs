import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { medians, nodeStartUp, peakMegabytes, readback, repository, run, scratch } from './support.mjs';

const GIGABYTE = 2 ** 30;
const JOB = ['sh', '-c', 'echo "[{\\"id\\": $$, \\"title\\": \\"News\\"}]" > out.json'];
const FLAGS = ['--output', 'out.json', '--fields', 'id,title'];
const SETTINGS = `jobs:
  digest:
    schedule: 0 7 * * *
    timezone: Europe/Berlin
    outputs: [{ path: out.json, fields: [id, title], differs: true }]
`;

function writeRows(file) {
  const row = (id) => `${JSON.stringify({ id, title: `Größe ${id}`, tags: ['a', 'b'], text: 'word '.repeat(30) })}\n`;
  const block = Buffer.from(Array.from({ length: 5000 }, (_, id) => row(id)).join(''));
  const descriptor = openSync(file, 'w');
  for (let bytes = 0; bytes < GIGABYTE; bytes += block.length) writeSync(descriptor, block);
  closeSync(descriptor);
}

export default function measure() {
  const folder = join(scratch, 'job');
  mkdirSync(folder);
  const root = repository('watched', { 'readback.yaml': SETTINGS });
  const { node, bare, flags, settings } = medians({
    node: nodeStartUp,
    bare: () => run(folder, JOB),
    flags: () => run(folder, readback('watch', 'digest', ...FLAGS, '--', ...JOB)),
    settings: () => run(root, readback('watch', 'digest', '--', ...JOB)),
  });
  writeRows(join(folder, 'rows.jsonl'));
  const started = performance.now();
  const peak = peakMegabytes(folder, readback('watch', 'rows', '--output', 'rows.jsonl', '--fields', 'id,title'));
  return [
    ['added to a job, with flags', (flags - bare) / node, 3, 'start-ups'],
    ['added to a job, with settings in a repository', (settings - bare) / node, 3, 'start-ups'],
    ['1 GB of JSON Lines, memory', peak, 150, 'MB'],
    ['1 GB of JSON Lines, time', (performance.now() - started) / 1000, undefined, 's'],
  ];
}
