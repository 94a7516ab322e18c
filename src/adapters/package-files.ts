import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const packageRoot: string = dirname(createRequire(import.meta.url).resolve('readback/package.json'));

/** A file that runs inside the project's own processes. The build gathers them from every `probes` folder. */
export function probePath(name: string): string {
  return join(packageRoot, 'dist', 'probes', name);
}

export const commandLinePath: string = join(packageRoot, 'dist', 'cli.cjs');
