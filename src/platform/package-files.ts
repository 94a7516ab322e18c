import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const load = createRequire(import.meta.url);
const packageRoot: string = dirname(load.resolve('readback/package.json'));

/** A file that runs inside the project's own processes. The build gathers them from every `injected` folder. */
export function injectedPath(name: string): string {
  return join(packageRoot, 'dist', 'injected', name);
}

/**
 * A large library that few runs need is re-exported by a file NAME.bundle.ts, which the build makes a bundle of its own.
 * Import only types from that file.
 */
export function loadLibrary<Exports>(name: string): Exports {
  return load(join(packageRoot, 'dist', 'libraries', `${name}.cjs`)) as Exports;
}

export const grammarPath = (name: string): string => join(packageRoot, 'dist', 'grammars', name);

export const skillsPath: string = join(packageRoot, 'skills');

export const commandLinePath: string = join(packageRoot, 'dist', 'cli.cjs');

/** Runs a turn's tests for the gate. */
export const checkerPath: string = join(packageRoot, 'dist', 'check.cjs');

/** Temporal's worker bundles it again, with its own copy of the workflow library. */
export const workflowsPath: string = join(packageRoot, 'dist', 'workflows.cjs');
