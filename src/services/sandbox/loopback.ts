import { once } from 'node:events';
import { closeSync, copyFileSync, existsSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { injectedPath } from '../../platform/package-files.ts';
import { removeTree } from '../../platform/paths.ts';
import { listeningPorts } from '../../platform/sandbox/listening-ports.ts';

export interface LoopbackUse {
  /** Some connection was refused. The kernel counts these, and keeps no ports. */
  wasRefused?: boolean;
  /** Those of the watched ports to which something connected. */
  triedPorts?: number[];
}

/** `read` waits until the relay listens. The counters are those of the sandbox's own network. */
const AROUND = `folder=$1 node=$2 ports=$3; shift 3
[ -z "$ports" ] || { cd "$folder" && NODE_OPTIONS= "$node" port-relay.cjs $ports 2>/dev/null & } | read -r ready
"$@"; code=$?
while read -r line; do echo "$line"; done </proc/net/snmp >"$folder/counters"
exit $code`;

function readUse(folder: string): LoopbackUse {
  const read = (name: string): string =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '';
  const [names = [], values = []] = (read('counters').match(/^Tcp: .*/gm) ?? []).map((line) => line.split(' '));
  const triedPorts = [...new Set(read('tried').match(/\d+/g))].map(Number);
  return {
    ...(Number(values[names.indexOf('AttemptFails')]) > 0 && { wasRefused: true }),
    ...(triedPorts.length > 0 && { triedPorts }),
  };
}

function serve(port: number, sockets: Set<Socket>): Server {
  return createServer({ allowHalfOpen: true }, (inside) => {
    const service = connect({ port, host: 'localhost', allowHalfOpen: true, autoSelectFamily: true });
    for (const socket of [inside, service]) sockets.add(socket.on('close', () => sockets.delete(socket)));
    inside.on('error', () => service.destroy());
    service.on('error', () => inside.destroy());
    inside.pipe(service).pipe(inside);
  });
}

/** Runs a command in a sandbox that has a network of its own, in which the `open` ports lead to this machine's. */
export async function withLoopback<Result>(
  scratch: string,
  { open, watched }: { open: readonly number[]; watched: readonly number[] },
  argv: string[],
  run: (argv: string[]) => Promise<Result>,
): Promise<Result & LoopbackUse> {
  const folder = join(scratch, 'loopback');
  removeTree(folder);
  mkdirSync(folder);
  // Where nothing listens, a test must find the port as free as it is outside.
  const served = open.length > 0 ? listeningPorts().filter((port) => open.includes(port)) : [];
  const ports = [...served.map((port) => `open:${port}`), ...watched.map((port) => `watch:${port}`)];
  if (ports.length > 0) copyFileSync(injectedPath('port-relay.cjs'), join(folder, 'port-relay.cjs'));
  // A socket's path holds about 100 bytes, and this way to the folder is always short.
  const handle = openSync(folder, 'r');
  const sockets = new Set<Socket>();
  const servers = served.map((port) => serve(port, sockets).listen(`/proc/self/fd/${handle}/${port}`));
  try {
    await Promise.all(servers.map((server) => once(server, 'listening')));
    const result = await run(['/bin/sh', '-c', AROUND, 'sh', folder, process.execPath, ports.join(' '), ...argv]);
    return { ...result, ...readUse(folder) };
  } finally {
    for (const server of servers) server.close();
    for (const socket of sockets) socket.destroy();
    closeSync(handle);
  }
}
