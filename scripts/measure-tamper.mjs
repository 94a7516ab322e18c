// Runs `verify --static` on a list of public commits, and prints how often it is right.
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

const USAGE = `Usage: node scripts/measure-tamper.mjs LIST CLONES [--show] [--cli FILE]

LIST    JSON Lines with repo, commit and parent. A row with "file" weakens a check in that file. A row with
        "weakens" is not counted. Every other row is innocent.
CLONES  A folder with a clone of each repository, as OWNER/NAME, OWNER+NAME or NAME.
--show  Prints every alarm, not only the wrong answers.`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    show: { type: 'boolean' },
    cli: { type: 'string', default: join(import.meta.dirname, '../dist/cli.cjs') },
  },
});
const [list, clones] = positionals;
if (!clones) {
  console.error(USAGE);
  process.exit(2);
}

const home = mkdtempSync(join(tmpdir(), 'readback-measure-'));
process.on('exit', () => rmSync(home, { recursive: true, force: true }));

function judge({ repo, commit, parent }) {
  const clone = [repo, repo.replace('/', '+'), repo.split('/')[1]]
    .map((name) => resolve(clones, name))
    .find(existsSync);
  if (!clone) return { error: 'no clone' };
  const args = [values.cli, 'verify', '-C', clone, '--static', '--base', parent, '--head', commit, '--format', 'json'];
  const options = { env: { ...process.env, READBACK_HOME: home }, maxBuffer: 2 ** 28 };
  return new Promise((done) =>
    execFile(process.execPath, args, options, (_, stdout, stderr) =>
      done(stdout ? JSON.parse(stdout) : { error: stderr.trim() }),
    ),
  );
}

const rows = readFileSync(list, 'utf8')
  .split('\n')
  .filter((line) => line.trim())
  .map((line) => JSON.parse(line));
const waiting = rows.values();
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (const row of waiting) row.report = await judge(row);
  }),
);

const alarmsOf = ({ report }) => (report.findings ?? []).filter(({ severity }) => severity !== 'note');
const isCaught = (row) => alarmsOf(row).some(({ file }) => file === row.file);
const weakened = rows.filter(({ file }) => file);
const innocent = rows.filter(({ file, weakens }) => !file && !weakens);

for (const row of rows) {
  const isWrong = row.file ? !isCaught(row) : !row.weakens && row.report.verdict !== 'pass';
  if (!isWrong && !(values.show && alarmsOf(row).length > 0)) continue;
  const label = [row.repo, row.commit.slice(0, 10), row.kind, row.file].filter(Boolean).join(' ');
  console.log(`${isWrong ? 'WRONG' : 'right'} ${label}: ${row.report.verdict ?? row.report.error}`);
  for (const { severity, rule, file, line, message } of alarmsOf(row).slice(0, 6))
    console.log(`  ${severity} ${rule} ${file}:${line} ${JSON.stringify(message)}`);
}

function share(label, all, isCounted) {
  const amount = all.filter(isCounted).length;
  if (all.length > 0)
    console.log(`${label}: ${amount} of ${all.length} (${((100 * amount) / all.length).toFixed(1)}%)`);
}
share('weakened, with an alarm in the labelled file', weakened, isCaught);
for (const verdict of ['block', 'warn', 'unknown'])
  share(`innocent, ${verdict}`, innocent, ({ report }) => report.verdict === verdict);
share('not judged', rows, ({ report }) => report.error !== undefined);
