import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

const CLI = resolve('dist/cli.cjs');
const ROUNDS = 15;

export const scratch = mkdtempSync(join(tmpdir(), 'readback-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

// Extra certificates double Node's start-up, which would flatter every ratio.
const { NODE_EXTRA_CA_CERTS: _, ...inherited } = process.env;
export const env = {
  ...Object.fromEntries(Object.entries(inherited).filter(([name]) => !/^npm_(package|lifecycle)_/.test(name))),
  HOME: scratch,
  READBACK_HOME: join(scratch, 'state'),
  GIT_CONFIG_GLOBAL: '/dev/null',
};

export function run(cwd, [program, ...args], allowed = [0], input = '') {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env,
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (!allowed.includes(status)) throw new Error(`${program} ${args.join(' ')} gave ${status}\n${stdout}${stderr}`);
  return stdout;
}

export const readback = (...args) => [process.execPath, CLI, ...args];
export const nodeStartUp = () => run(scratch, [process.execPath, '-e', '0']);

export function write(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

export function commit(root, files) {
  write(root, files);
  run(root, ['git', 'add', '-A']);
  run(root, [
    'git',
    '-c',
    'user.name=Bench',
    '-c',
    'user.email=bench@example.com',
    '-c',
    'gc.auto=0',
    'commit',
    '-qm',
    'Change',
  ]);
}

export function repository(name, files) {
  const root = join(scratch, name);
  mkdirSync(root);
  run(root, ['git', 'init', '-q', '--initial-branch=main']);
  commit(root, files);
  return root;
}

/** The median time of each job in ms. Jobs take turns, so that a busy moment weighs on all alike. The first round warms up. */
export function medians(jobs, rounds = ROUNDS) {
  const times = Object.keys(jobs).map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, job] of Object.values(jobs).entries()) {
      const started = performance.now();
      job(round);
      if (round > 0) times[index].push(performance.now() - started);
    }
  }
  return Object.fromEntries(
    Object.keys(jobs).map((name, index) => [name, times[index].sort((a, b) => a - b)[Math.floor(rounds / 2)]]),
  );
}

/** The peak memory of Readback's own process, in MB. */
export function peakMegabytes(cwd, [node, ...args], allowed) {
  const [probe, result] = [join(scratch, 'peak.cjs'), join(scratch, 'peak')];
  writeFileSync(
    probe,
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(result)}, String(process.resourceUsage().maxRSS)));`,
  );
  run(cwd, [node, '-r', probe, ...args], allowed);
  return Number(readFileSync(result, 'utf8')) / 1024;
}

export const shopSource = (round) => ({
  'src/price.js': `export const withTax = (amount) => amount * 1.2 + ${round} * 0;\n`,
});
export const shop = {
  ...shopSource(-1),
  'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test test/price.test.js' } }),
  'test/price.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withTax } from '../src/price.js';
test('adds tax', () => assert.equal(withTax(100), 120));
`,
};
