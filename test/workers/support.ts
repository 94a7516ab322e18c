import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { work } from '../../src/services/workers/index.ts';
import { tempFolder } from '../support/repo.ts';

const RUN = 'r1';

/** An order with the folders of a real run. */
export function orderFor(repo, seat, more = {}) {
  const run = join(repo.home, 'work', RUN);
  repo.git('worktree', 'add', '--detach', join(run, 'tree'));
  return {
    seat,
    brief: 'Round prices half up.',
    folder: join(run, 'tree'),
    root: repo.root,
    reportFile: join(run, 'reports/1.json'),
    scratchFolder: join(run, 'scratch'),
    env: { READBACK_RUN: RUN, READBACK_HOME: repo.home },
    timeoutSeconds: 60,
    ...more,
  };
}

export const shell = (script) => ({ command: ['sh', '-c', script] });

const linesOf = (events) => events.map(({ kind, text }) => `${kind}: ${text}`);

export async function carryOut(order) {
  const events = [];
  const outcome = await work({ onEvent: (event) => events.push(event), ...order });
  return { ...outcome, events: linesOf(events) };
}

/** The command line of a process that carries out the order. */
export function parentFor(order) {
  const outfile = join(tempFolder(), 'parent.cjs');
  buildSync({
    entryPoints: ['test/workers/parent.ts'],
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    alias: { '@secretlint/profiler': './src/platform/secrets/no-profiler.ts' },
    define: { 'import.meta.url': JSON.stringify(resolve('dist/cli.cjs')) },
  });
  return [process.execPath, outfile, JSON.stringify(order)];
}

export function isAlive(pid) {
  return /^[^Z]/.test(spawnSync('ps', ['-o', 'state=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim());
}
