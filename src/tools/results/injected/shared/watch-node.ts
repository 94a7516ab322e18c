import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import threads from 'node:worker_threads';

// What a Node process takes from outside itself.

export interface Watcher {
  read(path: unknown, byLoader: () => boolean): void;
  listed(path: unknown): void;
  opaque(reason: string): void;
}

const READS = ['readFile', 'open', 'createReadStream', 'copyFile', 'cp', 'openAsBlob'];
const LISTS = ['readdir', 'opendir', 'glob'];
/** They run none of the project's code. */
const HARMLESS =
  /node_modules\/(@esbuild|esbuild)\/|^(\/\S*\/)?(uname|getconf|ldd|ldconfig|tput|nproc|sysctl)( [^;&|`$]*)?$/;
const PASSES_ON = /^node:(fs|internal\/(fs|util))\b|\/graceful-fs\//;
const LOADER =
  /^node:internal\/|\/node_modules\/(jest-[\w-]+|@jest|ts-jest|babel-jest|tsx|ts-node|typescript|@babel|@swc[\w-]*|pirates|(@cspotcode\/)?source-map-support|vitest|@vitest|vite-node|vite|mocha|nyc)\//;

function before(owner: object, name: string, observe: (args: unknown[], self: unknown) => void): void {
  const methods = owner as Record<string, unknown>;
  const original = methods[name];
  if (typeof original !== 'function') return;
  methods[name] = new Proxy(original, {
    apply(target, self, args) {
      observe(args, self);
      return Reflect.apply(target, self, args);
    },
    construct(target, args, newTarget) {
      observe(args, undefined);
      return Reflect.construct(target, args, newTarget);
    },
  });
}

/** Whether the running call to `fs` comes from something that loads modules. */
function isLoaderCalling(): boolean {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_error, sites) => sites.map((site) => site.getFileName());
  Error.stackTraceLimit = 16;
  const files = new Error().stack as unknown as (string | null)[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return LOADER.test(files.find((file) => file && file !== files[0] && !PASSES_ON.test(file)) ?? '');
}

function watchFiles(watcher: Watcher): void {
  for (const owner of [fs, fs.promises]) {
    for (const name of READS.flatMap((verb) => [verb, `${verb}Sync`]))
      before(owner, name, ([path, flags]) => {
        if (!name.startsWith('open') || !/^[wa]/.test(typeof flags === 'string' ? flags : ''))
          watcher.read(path, isLoaderCalling);
      });
    for (const name of LISTS.flatMap((verb) => [verb, `${verb}Sync`]))
      before(owner, name, ([path]) => watcher.listed(name.startsWith('glob') ? '.' : path));
  }
}

function watchProcesses(watcher: Watcher): void {
  const started = (program: unknown): void => {
    if (!HARMLESS.test(String(program))) watcher.opaque('start processes or threads');
  };
  before(childProcess.ChildProcess.prototype, 'spawn', ([options]) => started(Object(options).file));
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) before(childProcess, name, ([file]) => started(file));
  before(threads, 'Worker', ([file]) => started(file));
}

function watchSockets(watcher: Watcher): void {
  const servers = new Set<net.Server>();
  before(net.Server.prototype, 'listen', (_args, server) => servers.add(server as net.Server));
  before(net.Socket.prototype, 'connect', (args) => {
    const [target] = args.flat();
    const { port, path } = typeof target === 'object' ? Object(target) : { port: target, path: target };
    // tsx tells its parent what it loads.
    if (/\/tsx-[^/]+\/\d+\.pipe$/.test(String(path))) return;
    const isOwn = [...servers].some((server) => {
      const address = server.address();
      return typeof address === 'string' ? address === path : address?.port === Number(port);
    });
    if (!isOwn) watcher.opaque('talk to other processes');
  });
}

export function watchNode(watcher: Watcher): void {
  watchFiles(watcher);
  watchProcesses(watcher);
  watchSockets(watcher);
  syncBuiltinESMExports();
}
