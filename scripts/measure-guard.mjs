// Measures how often the guard is a candidate to ask, over the commands in transcripts.
// Usage: node scripts/measure-guard.mjs LIST FOLDER [CLI]
// LIST has one JSON object a line: { repo, path }. FOLDER holds the files as OWNER+NAME/PATH.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const [list, folder, cli = 'dist/cli.cjs'] = process.argv.slice(2);
if (!folder) throw new Error('Usage: node scripts/measure-guard.mjs LIST FOLDER [CLI]');

const entries = readFileSync(list, 'utf8').trim().split('\n');
const files = entries
  .map((line) => JSON.parse(line))
  .map(({ repo, path }) => join(folder, repo.replace('/', '+'), path));
const { stdout, stderr } = spawnSync(process.execPath, [resolve(cli), 'audit', '--format', 'json', ...files], {
  encoding: 'utf8',
  maxBuffer: 2 ** 28,
});
if (!stdout) throw new Error(stderr);
const { guard, transcripts } = JSON.parse(stdout);

const callsIn = (hazards) =>
  new Set(hazards.map(({ file, line, command, path }) => [file, line, command, path].join())).size;

for (const { rule, may, command, path } of guard.hazards)
  console.log(`${rule} (${may}): ${(command ?? path).replace(/\s+/g, ' ').slice(0, 200)}`);
for (const [field, name] of Object.entries({ command: 'commands', path: 'edits' })) {
  const hits = guard.hazards.filter((hazard) => field in hazard);
  const share = ((100 * callsIn(hits)) / (guard[name] || 1)).toFixed(2);
  console.log(`\n${callsIn(hits)} of ${guard[name]} ${name} in ${transcripts.length} transcripts: ${share}%`);
  for (const rule of new Set(hits.map((hit) => hit.rule)))
    console.log(`${String(callsIn(hits.filter((hit) => hit.rule === rule))).padStart(5)}  ${rule}`);
}
