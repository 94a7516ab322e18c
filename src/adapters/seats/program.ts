import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { findOnPath } from '../paths.ts';

/** The full path of a program given by name, or by a path from `root` or from `~`. */
export function findProgram(program: string, root: string): string | undefined {
  const path = program.includes('/') ? program.replace(/^~(?=\/)/, homedir) : findOnPath(program, process.env.PATH);
  return path !== undefined && existsSync(resolve(root, path)) ? resolve(root, path) : undefined;
}
