import { join, resolve } from 'node:path';

export function databaseFile(env: NodeJS.ProcessEnv): string {
  const data = env.XDG_DATA_HOME || join(env.HOME ?? '/', '.local/share');
  return resolve(data, 'opencode', env.OPENCODE_DB || 'opencode.db');
}
