import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const CLI = resolve('dist/cli.cjs');

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export async function until(holds, what) {
  for (const started = Date.now(); Date.now() - started < 120_000; await sleep(100)) if (await holds()) return;
  throw new Error(`Gave up waiting for ${what()}`);
}

/** A Temporal development server on loopback, and machines that each have a home and a clone of their own. */
export class Cluster {
  #children = new Set();

  constructor(folder, env) {
    this.folder = folder;
    this.env = Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('TEMPORAL_')));
  }

  #start(program, args, options) {
    const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    const started = { output: '', ended: once(child, 'close') };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (started.output += text));
    started.stop = (signal) => {
      child.kill(signal);
      return started.ended;
    };
    this.#children.add(started);
    return started;
  }

  temporal(...args) {
    const env = { ...this.env, HOME: this.folder };
    return execFileSync('temporal', [...args, '--address', this.address], {
      env,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 28,
    });
  }

  /** Started again, it has the same address and the same histories. */
  async startServer() {
    this.port ??= await freePort();
    this.address = `127.0.0.1:${this.port}`;
    const flags = [
      '--headless',
      '--ip',
      '127.0.0.1',
      '--port',
      String(this.port),
      '--namespace',
      'team',
      '--log-level',
      'error',
    ];
    this.server = this.#start(
      'temporal',
      ['server', 'start-dev', ...flags, '--db-filename', join(this.folder, 'temporal.db')],
      {
        env: { ...this.env, HOME: this.folder },
      },
    );
    await until(
      () => /Server:/.test(this.server.output),
      () => `Temporal: ${this.server.output}`,
    );
  }

  async startMachine(name, remote, flags, more = {}) {
    const home = join(this.folder, name);
    const env = { ...this.env, HOME: home, READBACK_HOME: join(home, 'state'), MACHINE: name, ...more };
    mkdirSync(home);
    execFileSync('git', ['clone', '--quiet', remote, 'clone'], { cwd: home, env });
    const machine = this.#start(process.execPath, [CLI, 'worker', '--temporal', this.address, ...flags], {
      cwd: join(home, 'clone'),
      env,
    });
    await until(
      () => /Serving|readback:/.test(machine.output),
      () => `${name}: ${machine.output}`,
    );
    if (!machine.output.includes('Serving')) throw new Error(machine.output);
    return Object.assign(machine, { home });
  }

  stop() {
    return Promise.all([...this.#children].map((child) => child.stop('SIGKILL')));
  }
}
