import { existsSync, readFileSync } from 'node:fs';

/** Below this, only root may listen, and nothing in the sandbox is root. */
export const LOWEST_PORT = 1024;

/** Every address, 127.0.0.1 or ::1, in the kernel's notation and in the state of listening. */
const LISTENING = /^\s*\d+: (?:0+|0{24}01000000|(?:0{16}FFFF0000)?0100007F):([\dA-F]{4}) \S+ 0A /gm;

/** The TCP ports on which `localhost` answers on this machine. Empty where the system does not say. */
export function listeningPorts(): number[] {
  const tables = ['/proc/net/tcp', '/proc/net/tcp6'].filter((path) => existsSync(path));
  const ports = tables.flatMap((path) =>
    Array.from(readFileSync(path, 'utf8').matchAll(LISTENING), ([, port = '']) => Number.parseInt(port, 16)),
  );
  return [...new Set(ports)].filter((port) => port >= LOWEST_PORT).sort((left, right) => left - right);
}
