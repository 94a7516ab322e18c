import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Repo, tempFolder } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';
import { Cluster } from './cluster.mjs';

const NAMESPACE = { TEMPORAL_NAMESPACE: 'team' };

/** What the worker does follows from its task: "Add NAME" or "Add NAME, and WORD". */
const workerScript = (notes) => `
brief=$(cat)
name=$(echo "$brief" | sed -n 's/^Add \\([a-z0-9]*\\).*/\\1/p')
echo "$name $MACHINE" >> ${notes}/starts
{ echo "$brief"; env; } >> ${notes}/seen
case "$brief" in
  *", and linger"*) test -e ${notes}/go || { echo $$ > ${notes}/pid; sleep 600; } ;;
  *", and stray"*) echo x > stray.txt ;;
  *", and deploy"*) echo x > notes/deploy.txt ;;
  *", and propose"*) echo "$brief" | grep -q 'Approved\\|Declined' ||
    { echo '{"status": "proposal", "summary": "Use a table."}' > "$READBACK_REPORT"; exit; } ;;
esac
echo "$name" > "notes/$name.txt"
echo '{"status": "done"}' > "$READBACK_REPORT"
`;

/** A person's clone, the shared remote and a running server. */
export async function team(context) {
  for (const tool of ['temporal', 'ssh', 'script']) needs(context, tool);
  const notes = tempFolder();
  const [key, otherKey] = ['key', 'other-key'].map((name) => {
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', name, '-f', join(notes, name)]);
    return join(notes, name);
  });
  const settings = {
    tests: 'test -e notes/first.txt',
    zones: { red: ['notes/deploy.txt'] },
    seats: { hand: { command: ['sh', '-c', workerScript(notes)] } },
    roles: { worker: 'hand' },
    approvals: { signers: { owner: readFileSync(`${key}.pub`, 'utf8').trim() } },
  };
  const repo = Repo.create({ 'readback.yaml': JSON.stringify(settings), 'notes/first.txt': 'first\n' });
  const remote = join(notes, 'remote.git');
  repo.git('clone', '--quiet', '--bare', '.', remote);
  repo.git('remote', 'add', 'origin', remote);
  const cluster = new Cluster(tempFolder(), repo.env);
  onTestFinished(() => cluster.stop());
  await cluster.startServer();
  const runIn = async (clone, args) => {
    const { code, stdout, stderr } = await clone.run(['run', ...args, '--format', 'json'], { env: NAMESPACE });
    const runs = stdout ? JSON.parse(stdout).runs : [];
    return { ...runs[0], code, stderr, runs };
  };
  return {
    repo,
    cluster,
    notes,
    otherKey,
    remote,
    runIn,
    run: (...args) => runIn(repo, args),
    submit: (...args) => runIn(repo, ['--temporal', cluster.address, ...args]),
    machine: (name, ...flags) => cluster.startMachine(name, remote, flags, NAMESPACE),
    sign: (code, withKey = key, clone = repo) => clone.inTerminal(['approve', code, '--key', withKey], 'y\n'),
    note: (name) => (existsSync(join(notes, name)) ? readFileSync(join(notes, name), 'utf8') : ''),
    onRemote: (...args) => repo.git('-C', remote, ...args),
    historyOf: (id) =>
      JSON.parse(cluster.temporal('workflow', 'show', '--namespace', 'team', '--workflow-id', id, '--output', 'json')),
    contract(name, how = '', criteria = []) {
      const made = { id: 'made', run: `test -s notes/${name}.txt`, failsBefore: true };
      const file = join(notes, `${name}.yaml`);
      writeFileSync(
        file,
        JSON.stringify({
          task: `Add ${name}${how && `, and ${how}`}`,
          allow: [`notes/${name}.txt`, 'notes/deploy.txt'],
          criteria: [made, ...criteria],
        }),
      );
      return file;
    },
  };
}
