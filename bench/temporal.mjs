import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Cluster } from '../test/temporal/cluster.mjs';
import { env, readback, repository, run, scratch, write } from './support.mjs';

const [TASKS, WAIT_SECONDS] = [8, 10];
const WORKER = `sleep ${WAIT_SECONDS}; echo x > note.txt; echo '{"status":"done"}' > "$READBACK_REPORT"`;

/** From the submission until every run waits for its merge. The server, the judge and the workers share this machine. */
export default async function measure() {
  if (spawnSync('temporal', ['--version']).status !== 0)
    throw new Error('This benchmark needs `temporal` on the PATH.');
  run(scratch, ['ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-C', 'bench', '-f', 'key']);
  const signers = { owner: readFileSync(join(scratch, 'key.pub'), 'utf8').trim() };
  const settings = {
    tests: 'test -e readback.yaml',
    seats: { hand: { command: ['sh', '-c', WORKER] } },
    approvals: { signers },
  };
  const root = repository('shared', { 'readback.yaml': JSON.stringify(settings) });
  const remote = join(scratch, 'shared.git');
  run(root, ['git', 'clone', '-q', '--bare', '.', remote]);
  run(root, ['git', 'remote', 'add', 'origin', remote]);
  mkdirSync(join(scratch, 'cluster'));
  const cluster = new Cluster(join(scratch, 'cluster'), env);
  const perMinute = {};
  try {
    await cluster.startServer();
    await cluster.startMachine('judge', remote, ['--role', 'judge', '--jobs', '4']);
    for (const workers of [1, 2, 3, 4]) {
      await cluster.startMachine(`work-${workers}`, remote, ['--role', 'work']);
      if (workers === 3) continue;
      const names = Array.from({ length: TASKS }, (_, index) => `task-${workers}-${index}.yaml`);
      write(scratch, Object.fromEntries(names.map((name) => [name, `task: Write ${name}\n`])));
      const started = performance.now();
      run(
        root,
        readback('run', '--temporal', cluster.address, '--worker', 'hand', ...names.map((name) => join(scratch, name))),
      );
      perMinute[workers] = TASKS / ((performance.now() - started) / 60_000);
    }
  } finally {
    await cluster.stop();
  }
  return [
    ...Object.entries(perMinute).map(([workers, rate]) => [
      `tasks that wait ${WAIT_SECONDS} s, on ${workers}`,
      rate,
      undefined,
      'a minute',
    ]),
    ['4 workers against 1', perMinute[4] / perMinute[1], 3, 'times', 'least'],
  ];
}
