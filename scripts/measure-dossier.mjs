// How many of the files that a past commit edited does the dossier of its idea find?
// Usage: node scripts/measure-dossier.mjs CLONES LIST [SETTINGS]
// CLONES holds a clone named OWNER+NAME for each repository of LIST. With SETTINGS, a readback.yaml,
// its seat named "scout" chooses search terms.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const [clones, list, settings] = process.argv.slice(2);
const flags = settings ? ['--seat', 'scout'] : [];
const cli = fileURLToPath(new URL('../dist/cli.cjs', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'readback-dossier-'));
const run = (program, args, cwd) =>
  execFileSync(program, args, {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    env: { READBACK_HOME: join(scratch, 'state'), ...process.env },
  });

const totals = { edited: 0, topFive: 0, shown: 0, listed: 0 };
for (const line of readFileSync(list, 'utf8').trim().split('\n')) {
  const { repo, parent, commit, idea } = JSON.parse(line);
  const copy = join(scratch, 'copy');
  run('git', ['clone', '-q', '-s', '-n', join(clones, repo.replace('/', '+')), copy]);
  run('git', ['checkout', '-q', '-B', 'main', parent], copy);
  run('git', ['remote', 'remove', 'origin'], copy);
  if (settings) {
    copyFileSync(settings, join(copy, 'readback.yaml'));
    run('git', ['add', '-f', 'readback.yaml'], copy);
    run(
      'git',
      ['-c', 'user.name=Readback', '-c', 'user.email=readback@example.com', 'commit', '-qm', 'Settings'],
      copy,
    );
  }
  const edited = run('git', ['diff', '--name-only', '--diff-filter=M', parent, commit], copy).trim().split('\n');
  const dossier = JSON.parse(
    run(process.execPath, [cli, 'grill', '--dossier', '--static', '--format', 'json', ...flags, '--', idea], copy),
  );
  const shown = dossier.facts.flatMap(({ topic, citation }) => (topic === 'code' && citation.file) || []);
  const listed = dossier.exhibits.find(({ name }) => name === 'related')?.lines.map(({ text }) => text) ?? [];
  const among = (paths) => edited.filter((path) => paths.includes(path)).length;
  const found = {
    edited: edited.length,
    topFive: among(shown.slice(0, 5)),
    shown: among(shown),
    listed: among([...shown, ...listed]),
  };
  for (const key of Object.keys(totals)) totals[key] += found[key];
  console.log(
    repo,
    commit.slice(0, 8),
    JSON.stringify(found),
    edited.filter((path) => !shown.slice(0, 5).includes(path)).join(' '),
  );
  rmSync(copy, { recursive: true });
}
rmSync(scratch, { recursive: true });
for (const key of ['topFive', 'shown', 'listed'])
  console.log(key, `${totals[key]} of ${totals.edited} (${Math.round((100 * totals[key]) / totals.edited)}%)`);
