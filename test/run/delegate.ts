import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../support/repo.ts';
import { shop } from '../support/shop.ts';

const holds = (check) => `node -e "import('./src/price.js').then((shop) => process.exit(${check} ? 0 : 1))"`;

export const CONTRACT = {
  task: 'Add a function that halves a price.',
  allow: ['src/**', 'test/**'],
  criteria: [{ id: 'halves', says: 'Half of 10 is 5', run: holds('shop.half?.(10) === 5'), failsBefore: true }],
};
export const HIDDEN = {
  id: 'others',
  says: 'Half of 6174 too',
  run: holds('shop.half?.(6174) === 3087'),
  hidden: true,
};

/** Lines of a worker's shell script. */
export const HALVE = "echo 'export const half = (amount) => amount / 2;' >> src/price.js";
export const report = (fields) => `echo '${JSON.stringify(fields)}' > "$READBACK_REPORT"`;
export const DONE = report({ status: 'done', summary: 'Added half.' });

/** A shop whose worker is a shell script: one for each attempt, of which the last repeats. `$NOTES` is a folder of its own. */
export function delegate(attempts, { contract = {}, settings = {}, files = {} } = {}) {
  const notes = tempFolder();
  const cases = attempts.map(
    (lines, index) => `${index === attempts.length - 1 ? '*' : index + 1})\n${[lines].flat().join('\n')}\n;;`,
  );
  const script = `NOTES=${notes}\necho >> $NOTES/starts\nN=$(wc -l < $NOTES/starts)\ncat > $NOTES/brief-$N\ncase $N in\n${cases.join('\n')}\nesac\n`;
  writeFileSync(join(notes, 'worker.sh'), script);
  const seats = { hand: { command: ['sh', join(notes, 'worker.sh')], family: 'red' }, ...settings.seats };
  const repo = shop({
    'readback.yaml': JSON.stringify({ ...settings, seats, roles: { worker: 'hand', ...settings.roles } }),
    ...files,
  });
  const file = join(tempFolder(), 'task.yaml');
  writeFileSync(file, JSON.stringify({ ...CONTRACT, ...contract }));
  const note = (name) => (existsSync(join(notes, name)) ? readFileSync(join(notes, name), 'utf8') : '');
  const run = async (...args) => {
    const { code, stdout, stderr } = await repo.run(['run', ...args, '--format', 'json']);
    const runs = stdout ? JSON.parse(stdout).runs : [];
    const rules = runs[0]?.verdict?.findings.map(({ severity, rule }) => `${severity} ${rule}`);
    return { ...runs[0], code, stderr, runs, rules };
  };
  const approve = (code) => repo.inTerminal(['approve', code], 'y\n');
  /** A yes whose merge is left to `run --resume`, since the branch is away for that moment. */
  const approveAside = async (code) => {
    repo.git('branch', '-m', 'main', 'away');
    await approve(code);
    repo.git('branch', '-m', 'away', 'main');
  };
  return {
    repo,
    approveAside,
    file,
    run,
    approve,
    note,
    notes,
    starts: () => note('starts').length,
    commits: () => Number(repo.git('rev-list', '--count', 'main')),
  };
}

export function isAlive(pid) {
  return existsSync(`/proc/${pid}/stat`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
}
