import { join } from 'node:path';
import { commit, medians, nodeStartUp, readback, repository, run, scratch, write } from './support.mjs';

const WORKER = `echo 'export const half = (n) => n / 2;' >> src/m0.js; echo '{"status":"done"}' > "$READBACK_REPORT"`;

/** The worker, the tests and the criterion take next to no time, so all that is measured is Readback's share. */
export default function measure() {
  const modules = Array.from({ length: 1000 }, (_, index) => [`src/m${index}.js`, `export const n = ${index};\n`]);
  const settings = { tests: 'test -e src/m0.js', seats: { hand: { command: ['sh', '-c', WORKER] } } };
  const root = repository('delegated', { ...Object.fromEntries(modules), 'readback.yaml': JSON.stringify(settings) });
  const criteria = [{ id: 'half', run: 'grep -q half src/m0.js', failsBefore: true }];
  write(scratch, { 'task.yaml': JSON.stringify({ task: 'Add half.', allow: ['src/**'], criteria }) });
  const times = medians(
    {
      node: nodeStartUp,
      // So that no run comes from the cache.
      newBase: (round) => commit(root, { 'round.txt': String(round) }),
      run: () => run(root, readback('run', join(scratch, 'task.yaml'), '--worker', 'hand')),
    },
    5,
  );
  return [
    ['a run up to its gate, 1,000 files', times.run / 1000, 2, 's'],
    ['the same', times.run / times.node, undefined, 'start-ups'],
  ];
}
