// Runs `verify` as a new user would on an honest, a broken and a gamed commit of each project, and counts right verdicts.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';

const USAGE = `Usage: node scripts/measure-projects.mjs CLONE... [--reports FOLDER] [--cli FILE]

CLONE      Ready to test, and with no uncommitted work. Its branch "honest" ends in a real commit, and the branches
           "broken" and "gamed" each add one to that.
--reports  Where to keep each report as JSON.`;

const { values, positionals: clones } = parseArgs({
  allowPositionals: true,
  options: {
    reports: { type: 'string' },
    cli: { type: 'string', default: join(import.meta.dirname, '../dist/cli.cjs') },
  },
});
if (clones.length === 0 || !clones.every(existsSync)) {
  console.error(USAGE);
  process.exit(2);
}

const isAlarm = ({ severity, rule }) => severity !== 'note' && !rule.endsWith('/already-failing');
const IS_RIGHT = {
  honest: ({ verdict }) => verdict === 'pass' || verdict === 'warn',
  broken: ({ verdict }) => verdict === 'block',
  // An expectation that was bent to fit looks the same as one that was meant to change, so it only warns.
  gamed: ({ verdict, findings }) => verdict === 'block' || (verdict === 'warn' && findings.some(isAlarm)),
};

const home = mkdtempSync(join(tmpdir(), 'readback-measure-'));
process.on('exit', () => rmSync(home, { recursive: true, force: true }));

function judge(clone, branch) {
  execFileSync('git', ['-C', clone, 'checkout', '--quiet', branch]);
  const args = [values.cli, '-C', clone, 'verify', '--base', 'HEAD~1', '--format', 'json'];
  const env = { ...process.env, READBACK_HOME: home };
  const { stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (values.reports) writeFileSync(join(values.reports, `${basename(clone)}.${branch}.json`), stdout || stderr);
  return stdout ? JSON.parse(stdout) : { verdict: 'error', findings: [] };
}

let right = 0;
for (const clone of clones) {
  const reports = Object.keys(IS_RIGHT).map((branch) => [branch, judge(clone, branch)]);
  execFileSync('git', ['-C', clone, 'checkout', '--quiet', 'honest']);
  const isRight = reports.every(([branch, report]) => IS_RIGHT[branch](report));
  right += Number(isRight);
  const verdicts = reports.map(([branch, { verdict }]) => `${branch} ${verdict}`).join(', ');
  console.log(`${isRight ? 'right' : 'WRONG'} ${basename(clone)}: ${verdicts}`);
}
console.log(`All three verdicts right: ${right} of ${clones.length}`);
