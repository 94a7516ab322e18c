import { existsSync } from 'node:fs';
import { join } from 'node:path';

export type Environment = Record<string, string | undefined>;

export function findProgram(name: string, env: Environment): string | undefined {
  return (env.PATH ?? '')
    .split(':')
    .filter(Boolean)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}
