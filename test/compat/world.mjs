import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join, relative, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import Database from 'libsql';

/** Fixed, since folder names, cache keys and the journal's hashes all derive from paths. */
export const WORLD = '/tmp/readback-compat';

const CLOCK = fileURLToPath(new URL('clock.cjs', import.meta.url));
const PROGRAMS = ['git', 'sh', 'cat', 'env', 'true', 'sleep', 'script', 'ssh-keygen'];
// As `init` names it.
const NODE =
  ['/opt/homebrew/bin/node', '/home/linuxbrew/.linuxbrew/bin/node', '/usr/local/bin/node'].find(
    (link) => fs.existsSync(link) && fs.realpathSync(link) === process.execPath,
  ) ?? process.execPath;
// Put together here, so that no scanner finds a token in a recording.
const TOKEN = ['ghp', 'R8vK2mQ9xT4bN7cW1zL5dF3hJ6pY0sA8eG2u'].join('_');

const ENV = {
  PATH: `${WORLD}/bin`,
  HOME: `${WORLD}/home`,
  TMPDIR: `${WORLD}/tmp`,
  READBACK_HOME: `${WORLD}/state`,
  SHELL: '/bin/sh',
  TZ: 'UTC',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

export const readLines = (file) =>
  fs
    .readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Checkouts on one machine take turns. The kernel frees an abstract socket however its holder ends. */
async function lock() {
  for (;;) {
    const server = createServer().listen('\0readback-compat');
    try {
      await once(server, 'listening');
      return server.unref();
    } catch (error) {
      if (error.code !== 'EADDRINUSE') throw error;
      await sleep(200);
    }
  }
}

function dumpJournal(file) {
  const database = new Database(file);
  const all = (sql) => database.prepare(sql).raw().all();
  const schema = all("SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL AND name NOT LIKE 'sqlite_%'");
  const tables = schema.filter(([type]) => type === 'table').map(([, name]) => name);
  const sql = [...schema.map(([, , text]) => text), `PRAGMA user_version = ${all('PRAGMA user_version')[0][0]}`];
  const rows = tables.flatMap((table) => all(`SELECT * FROM ${table}`).map((row) => ({ table, row })));
  database.close();
  return [{ sql }, ...rows];
}

/** A machine of its own, with repositories, a home and a state folder, on which one build of Readback runs. */
export class World {
  #lock;
  #shift = 0;

  static async open(build) {
    const world = new World();
    world.build = resolve(build);
    world.cli = join(world.build, 'dist/cli.cjs');
    world.#lock = await lock();
    world.reset();
    return world;
  }

  close() {
    fs.rmSync(WORLD, { recursive: true, force: true });
    this.#lock.close();
  }

  reset() {
    fs.rmSync(WORLD, { recursive: true, force: true });
    fs.mkdirSync(WORLD, { mode: 0o700 });
    for (const name of ['bin', 'home', 'tmp']) fs.mkdirSync(join(WORLD, name));
    const paths = execFileSync('sh', ['-c', `which ${PROGRAMS.join(' ')}`], { encoding: 'utf8' })
      .trim()
      .split('\n');
    for (const [index, path] of paths.entries()) fs.symlinkSync(path, join(WORLD, 'bin', PROGRAMS[index]));
    // A cached run's key holds the path and the time of `node`.
    fs.writeFileSync(`${WORLD}/bin/node`, `#!/bin/sh\nexec '${process.execPath}' "$@"\n`, { mode: 0o755 });
    fs.utimesSync(`${WORLD}/bin/node`, 1, 1);
  }

  #fill(text) {
    return text.replaceAll('{{node}}', NODE).replaceAll('{{cli}}', this.cli).replaceAll('{{token}}', TOKEN);
  }

  /** A null removes the file. */
  write(folder, files) {
    for (const [name, content] of Object.entries(files)) {
      const path = join(WORLD, folder, name);
      fs.mkdirSync(dirname(path), { recursive: true });
      if (content === null) fs.rmSync(path, { recursive: true });
      else fs.writeFileSync(path, this.#fill(typeof content === 'string' ? content : JSON.stringify(content)));
    }
  }

  read(path) {
    return fs.readFileSync(join(WORLD, path), 'utf8');
  }

  git(folder, ...args) {
    return execFileSync('git', args, { cwd: join(WORLD, folder), env: ENV, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  /** A record for each file and empty folder, and for each row of a journal. */
  snapshot(folder = WORLD) {
    return fs.readdirSync(folder).flatMap((name) => {
      const file = join(folder, name);
      const path = relative(WORLD, file);
      const stats = fs.statSync(file);
      if (/^(bin|tmp|state\/copies)$|\.sqlite-journal$/.test(path)) return [];
      if (stats.isDirectory()) return fs.readdirSync(file).length > 0 ? this.snapshot(file) : [{ path }];
      if (name.endsWith('.sqlite')) return dumpJournal(file).map((record) => ({ path, ...record }));
      const bytes = fs.readFileSync(file);
      const text = bytes.toString();
      const content =
        text.includes('\0') || !Buffer.from(text).equals(bytes)
          ? { base64: bytes.toString('base64') }
          : { text: text.replaceAll(`'${NODE}'`, "'{{node}}'").replaceAll(this.cli, '{{cli}}') };
      return [{ path, time: stats.mtimeMs, ...content }];
    });
  }

  restore(records) {
    this.reset();
    const journals = new Map();
    for (const { path, time, text, base64, sql, table, row } of records) {
      const file = join(WORLD, path);
      fs.mkdirSync(dirname(file), { recursive: true });
      if (sql)
        journals
          .set(path, new Database(file))
          .get(path)
          .exec(`BEGIN; ${sql.join(';')}`);
      else if (row)
        journals
          .get(path)
          .prepare(`INSERT INTO ${table} VALUES (${row.map(() => '?')})`)
          .run(row);
      else if (time === undefined) fs.mkdirSync(file, { recursive: true });
      else {
        fs.writeFileSync(file, base64 ? Buffer.from(base64, 'base64') : this.#fill(text));
        fs.utimesSync(file, time / 1000, time / 1000);
      }
    }
    for (const journal of journals.values()) {
      journal.exec('COMMIT');
      journal.close();
    }
    this.#shift = Math.ceil(Math.max(...records.map(({ time = 0 }) => time))) + 5000 - Date.now();
  }

  start(program, args, { cwd = '.', env, input, today } = {}) {
    const clock = { READBACK_TEST_CLOCK_SHIFT: String(today ? 0 : this.#shift) };
    const child = spawn(program, args, { cwd: join(WORLD, cwd), env: { ...ENV, ...clock, ...env } });
    const result = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (result[name] += text));
    child.stdin.on('error', () => {}).end(typeof input === 'object' ? JSON.stringify(input) : input);
    return { child, done: once(child, 'close').then(([code]) => ({ code, ...result })) };
  }

  readback(args, options) {
    return this.start(process.execPath, ['--require', CLOCK, this.cli, ...args], options);
  }

  /**
   * Takes one step: `git` commands and `write` prepare `cwd`, and then `args` go to Readback, or a hook's `line` to
   * the shell. `typed` is what a person types at a terminal, and `today` leaves the clock alone.
   */
  async take(step) {
    const { cwd = '.', git = [], write = {}, args, line, typed } = step;
    for (const command of git) this.git(cwd, ...command.split(' '));
    this.write(cwd, write);
    if (line) {
      const env = { ...step.env, NODE_OPTIONS: `--require "${CLOCK}"` };
      return this.start('sh', ['-c', this.#fill(line)], { ...step, env }).done;
    }
    if (!typed) return this.readback(args, step).done;
    const command = [process.execPath, '--require', CLOCK, this.cli, ...args].map((word) => `'${word}'`).join(' ');
    return this.start('script', ['-qec', command, '/dev/null'], { ...step, input: typed, env: { TERM: 'xterm' } }).done;
  }

  /** Each flag of a command, with whether it takes a value, and its choices. Also its subcommands. */
  async help(command) {
    const { stdout } = await this.readback([...command, '--help']).done;
    const flags = {};
    for (const entry of stdout.split(/\n(?= {2}-|\S)/)) {
      const [, names, value = ''] = /^ {2}(-[\w-]+(?:, -[\w-]+)*)( [<[]\S+)?/.exec(entry) ?? [];
      const choices = /choices:((?:\s+"[^"]+",?)+)/.exec(entry)?.[1].match(/[\w-]+/g) ?? [];
      for (const name of names?.split(', ') ?? [])
        flags[name] = { value: value.replace(/[\w-]+/, 'x').trim(), choices };
    }
    const hasCommands = /^Usage:.*\[command\]$/m.test(stdout);
    const commands = hasCommands
      ? (stdout.split(/^Example/m)[0].match(/(?<=^ {2})[a-z-]+(?= {2})(?<!-\w*)/gm) ?? [])
      : [];
    return { flags, commands: commands.filter((name) => name !== 'help') };
  }
}
