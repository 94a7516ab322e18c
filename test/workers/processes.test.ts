// @module-tag slow
import { spawn } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { endStrayWorker } from '../../src/services/workers/index.ts';
import { shop } from '../support/shop.ts';
import { carryOut, isAlive, orderFor, parentFor } from './support.ts';

// Its children: a plain one, one in a session of its own, an orphan in one, and one with no environment.
const SPAWNER = `
const { spawn, execFileSync } = require('node:child_process');
const idle = [process.execPath, ['-e', 'setTimeout(() => {}, 60_000)']];
const start = (options) => spawn(...idle, { stdio: 'ignore', ...options }).pid;
const orphan = "console.log(require('node:child_process').spawn('sleep', ['60'], { detached: true, stdio: 'ignore' }).pid); process.exit()";
const pids = [process.pid, start({}), start({ detached: true }), Number(execFileSync(process.execPath, ['-e', orphan])), start({ env: {} })];
require('node:fs').writeFileSync('pids.json', JSON.stringify(pids));
console.log('started');
if (process.argv[1] === 'exit') process.exit();
`;
const spawner = (mode) => ({ command: [process.execPath, '-e', SPAWNER, mode] });
const PATIENCE = { timeout: 20_000 };

async function pidsOf({ folder }) {
  const read = () => JSON.parse(readFileSync(join(folder, 'pids.json'), 'utf8'));
  await expect.poll(read, PATIENCE).toHaveLength(5);
  return read();
}

const expectEnded = (pids) => expect.poll(() => pids.filter(isAlive), PATIENCE).toEqual([]);

function startOwn(...argv) {
  const child = spawn(argv[0], argv.slice(1), { stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

test('nothing is left of a worker that exits, and a process beside it lives on', { tags: 'everyday' }, async () => {
  const order = orderFor(shop(), spawner('exit'));
  const working = carryOut(order);
  const beside = startOwn('sleep', '60');
  expect(await working).toMatchObject({ ending: 'exited' });
  await expectEnded(await pidsOf(order));
  expect(isAlive(beside.pid)).toBe(true);
});

test('a worker that hangs is ended with all its children', async () => {
  const order = orderFor(shop(), spawner('hang'), { timeoutSeconds: 3 });
  expect(await carryOut(order)).toMatchObject({ ending: 'timed-out', notice: 'started' });
  await expectEnded(await pidsOf(order));
});

test('an abort ends one worker and its children, and leaves another at work', { tags: 'everyday' }, async () => {
  const [first, second] = [0, 1].map(() => {
    const controller = new AbortController();
    const order = orderFor(shop(), spawner('hang'), { signal: controller.signal });
    return { controller, order, ended: expect(carryOut(order)).rejects.toThrow('enough') };
  });
  const pids = [await pidsOf(first.order), await pidsOf(second.order)];
  first.controller.abort(new Error('enough'));
  await first.ended;
  await expectEnded(pids[0]);
  expect(pids[1].filter(isAlive)).toEqual(pids[1]);
  second.controller.abort(new Error('enough'));
  await second.ended;
});

test('a worker ends by itself when Readback is killed', async () => {
  const order = orderFor(shop(), spawner('hang'));
  const parent = startOwn(...parentFor(order));
  const pids = await pidsOf(order);
  expect(pids.filter(isAlive)).toEqual(pids);
  parent.kill('SIGKILL');
  await expectEnded(pids);
});

test('a stray worker is ended from its scratch folder, and a process that took its number is not', async () => {
  const order = orderFor(shop(), spawner('hang'));
  // A stopped Readback tidies up no more than a dead one, and its orphan killer waits.
  const parent = startOwn(...parentFor(order));
  const pids = await pidsOf(order);
  parent.kill('SIGSTOP');
  const file = join(order.scratchFolder, 'processes.json');
  const record = JSON.parse(readFileSync(file, 'utf8'));
  endStrayWorker(order.scratchFolder);
  await expectEnded(pids);

  const later = startOwn('sleep', '60');
  writeFileSync(file, JSON.stringify({ ...record, pid: later.pid }));
  endStrayWorker(order.scratchFolder);
  expect(isAlive(later.pid)).toBe(true);
  expect(existsSync(file)).toBe(false);
  writeFileSync(file, '{"version":1,"pid');
  expect(() => [order.scratchFolder, '/no/such/folder'].forEach(endStrayWorker)).not.toThrow();
});
