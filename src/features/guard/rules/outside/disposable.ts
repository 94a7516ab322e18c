import type { Address } from '../../measure/databases.ts';
import { type Call, isLoopback } from './call.ts';

const hasWord = (words: string, name: string): boolean => new RegExp(`(?<![a-z])(${words})(?![a-z])`, 'i').test(name);

export function soundsLive(name = ''): boolean {
  return hasWord('prod|production|live|staging|shared', name);
}

export function soundsDisposable(name = ''): boolean {
  return hasWord('tests?|testing|testdb|tmp|temp|scratch|e2e', name) && !soundsLive(name);
}

/** On this machine, or in one of its containers, where a bare name is another container. */
export function isOnThisMachine({ host }: Address, { place }: Call): boolean {
  if (place && (place.kind === 'host' || !place.account().isLocal)) return false;
  return !host || host.startsWith('/') || isLoopback(host) || (place !== undefined && /^[\w-]+$/.test(host));
}

export function nameOf({ host, port, database, file }: Address, { place }: Call): string {
  if (file) return `the SQLite database ${file}`;
  const server = `${host ?? 'localhost'}${port ? `:${port}` : ''}`;
  return `${database ? `the database ${database}` : 'the default database'}${host || !place ? ` at ${server}` : ''}`;
}
