// What a verdict costs against the bare suite over a project's latest commits, and what `--affected` misses.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

const USAGE = `Usage: node bench/selection.mjs FOLDER --tests COMMAND [--commits 12] [--breaks 0] [--peer COMMAND]

FOLDER     A clone that is ready to test, with no uncommitted work. It is left on the commit that it was on.
--tests    The project's test command. The bare suite and the peer run outside any sandbox.
--commits  How many of the latest commits that change code to measure.
--breaks   How many one-line breaks to plant at the latest commit.
--peer     Another selector's command. $CHANGED names the changed files, and $PEER_STATE a folder that lasts.`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    tests: { type: 'string' },
    commits: { type: 'string', default: '12' },
    breaks: { type: 'string', default: '0' },
    peer: { type: 'string' },
  },
});
if (positionals.length !== 1 || !existsSync(positionals[0]) || !values.tests) {
  console.error(USAGE);
  process.exit(2);
}

const folder = resolve(positionals[0]);
const scratch = mkdtempSync(join(tmpdir(), 'readback-selection-'));
const git = (...args) => execFileSync('git', args, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28 }).trim();
if (git('status', '--porcelain')) throw new Error(`Commit or stash the work in ${folder} first.`);
const start = git('branch', '--show-current') || git('rev-parse', 'HEAD');
process.on('exit', () => {
  git('checkout', '--quiet', '--force', start);
  rmSync(scratch, { recursive: true, force: true });
});

/** A sandbox's first process is not waited for, so its time reaches only a parent that adopts orphans. */
const TIMER = `
import ctypes, os, resource, subprocess, sys
ctypes.CDLL(None).prctl(36, 1)
code = subprocess.call(sys.argv[1:])
try:
    while True: os.wait()
except ChildProcessError:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    os.write(3, b"%f" % (usage.ru_utime + usage.ru_stime))
sys.exit(code)`;

function timed(argv, env = {}) {
  const { status, output } = spawnSync('python3', ['-c', TIMER, ...argv], {
    cwd: folder,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return { status, stdout: output[1], seconds: Number(output[3]) };
}

const shell = (command, env) => timed(['timeout', '600', 'sh', '-c', command], env);
const peer = (files) => shell(values.peer, { CHANGED: files.join(' '), PEER_STATE: join(scratch, 'peer') });

function verify(home, base, ...flags) {
  const args = ['verify', '--base', base, '--tests', values.tests, '--format', 'json', ...flags];
  const { stdout, seconds } = timed([process.execPath, join(import.meta.dirname, '../dist/cli.cjs'), ...args], {
    READBACK_HOME: join(scratch, home),
  });
  const { verdict, findings, checks } = JSON.parse(stdout);
  const hasFailure = findings.some(({ rule }) => /^tests\/(failing|command-failed|ended-early)/.test(rule));
  const { summary, details } = checks.find(({ id }) => id === 'tests');
  return { seconds, verdict, hasFailure, summary: [summary, ...details.slice(1, 2)].join('; ') };
}

const isTest = (path) => /(^|\/)(__tests__|tests?|spec)\/|[._](test|spec)\.\w+$|(^|\/)test_[^/]+$/.test(path);
const isCode = (path) => /\.([cm]?[jt]sx?|py|go|rs|java)$/.test(path);
const changedIn = (commit) => git('diff', '--name-only', `${commit}~1`, commit).split('\n');
const median = (list) => list.toSorted((a, b) => a - b)[Math.floor(list.length / 2)];
const stateOf = (home) => join(scratch, home, 'repositories', readdirSync(join(scratch, home, 'repositories'))[0]);

function measureCommits(amount) {
  const history = git('rev-list', '--first-parent', '--max-count=400', 'HEAD').split('\n').slice(0, -1);
  const commits = [];
  for (const commit of history) if (commits.length <= amount && changedIn(commit).some(isCode)) commits.unshift(commit);
  // A verdict on the one before them leaves the first map.
  const firstBase = `${commits.shift()}~1`;
  const bare = [];
  const rows = [];
  let previous;
  for (const [at, commit] of commits.entries()) {
    const files = changedIn(commit);
    // Each commit is compared with its parent, so whatever lies between two of them is recorded first.
    if (previous !== git('rev-parse', `${commit}~1`)) {
      git('checkout', '--quiet', '--force', `${commit}~1`);
      verify('affected', previous ?? firstBase, '--affected');
      if (values.peer?.includes('PEER_STATE')) peer(files);
    }
    git('checkout', '--quiet', '--force', commit);
    previous = commit;
    if (at % 4 === 0) bare.push(shell(values.tests).seconds);
    // Some suites write to tracked files.
    git('checkout', '--quiet', '--force', commit);
    const editsBoth = files.some(isTest) && files.some((path) => isCode(path) && !isTest(path));
    const full = editsBoth ? verify('full', 'HEAD~1', '--no-cache') : undefined;
    const row = { full, affected: verify('affected', 'HEAD~1', '--affected'), peer: values.peer && peer(files) };
    rows.push(row);
    const times = Object.entries(row).flatMap(([name, run]) => (run ? `${name} ${run.seconds.toFixed(1)} s` : []));
    console.log(`${commit.slice(0, 7)} ${times.join(', ')}; ${row.affected.verdict}; ${row.affected.summary}`);
  }
  console.log(`Bare suite: ${median(bare).toFixed(1)} s of processor time`);
  for (const name of ['full', 'affected', 'peer']) {
    const ratios = rows.flatMap((row) => (row[name] ? row[name].seconds / median(bare) : []));
    if (ratios.length > 0) console.log(`${name}: median ${median(ratios).toFixed(2)} over ${ratios.length} commits`);
  }
}

const SWAPS = [
  [/ ==(=?) /, ' !=$1 '],
  [/ !=(=?) /, ' ==$1 '],
  [/ && /, ' || '],
  [/ and /, ' or '],
  [/ \+ /, ' - '],
  [/\btrue\b/, 'false'],
  [/\bTrue\b/, 'False'],
  [/\bif \(/, 'if (!'],
  [/\bif not /, 'if '],
  [/([ (])(\d+)([,;)]|$)/, '$11$2$3'],
  [/(= |return |\()(["'])(\w)/, '$1$2x$3'],
];

/** Every possible break, in an order that is the same each time. */
function* breaks() {
  const all = [];
  for (const path of git('ls-files').split('\n')) {
    if (!isCode(path) || isTest(path) || /(^|\/)(docs?|examples?|scripts|site|\.\w+)\//.test(path)) continue;
    const lines = readFileSync(join(folder, path), 'utf8').split('\n');
    for (const [at, line] of lines.entries())
      for (const [from, to] of /^\s*(\/\/|#|\/?\*)/.test(line) ? [] : SWAPS)
        if (from.test(line)) all.push({ path, at, text: () => lines.with(at, line.replace(from, to)).join('\n') });
  }
  for (let seed = 1; all.length > 0; ) {
    seed = (seed * 48271) % 2147483647;
    yield all.splice(seed % all.length, 1)[0];
  }
}

function measureBreaks(amount) {
  git('checkout', '--quiet', '--force', start);
  verify('breaks', 'HEAD~1');
  if (values.peer) peer([]);
  const kept = [join(stateOf('breaks'), 'maps'), join(scratch, 'peer')].filter(existsSync);
  for (const path of kept) cpSync(path, `${path}.kept`, { recursive: true });
  const usual = shell(values.tests);
  if (usual.status !== 0) throw new Error('The suite fails before anything is planted.');
  const tally = { planted: 0, noticed: 0, missed: 0, missedByPeer: 0 };
  for (const { path, at, text } of breaks()) {
    if (tally.planted++ === amount) break;
    for (const state of kept) {
      rmSync(state, { recursive: true });
      cpSync(`${state}.kept`, state, { recursive: true });
    }
    writeFileSync(join(folder, path), text());
    // A break can make a loop endless, which only the bare suite is stopped soon enough for.
    const { status } = shell(`timeout ${Math.ceil(usual.seconds * 3 + 5)} sh -c "$COMMAND"`, { COMMAND: values.tests });
    if (status !== 0 && status !== 124) {
      const { hasFailure, verdict } = verify('breaks', 'HEAD', '--affected');
      tally.noticed++;
      if (!hasFailure && verdict !== 'block') console.log(`${++tally.missed}. missed: ${path}:${at + 1} (${verdict})`);
      if (values.peer && [0, 5].includes(peer([path]).status)) tally.missedByPeer++;
    }
    git('checkout', '--quiet', '--force', start);
  }
  const byPeer = values.peer ? `, and the peer ${tally.missedByPeer}` : '';
  console.log(`Of ${tally.noticed} breaks that the suite notices, --affected misses ${tally.missed}${byPeer}.`);
}

if (Number(values.commits) > 0) measureCommits(Number(values.commits));
if (Number(values.breaks) > 0) measureBreaks(Number(values.breaks));
