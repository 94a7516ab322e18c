import {
  appendFileSync,
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { injectedPath } from '../../platform/package-files.ts';
import { findProgram } from './programs.ts';
import type { Stage } from './runner.ts';

const RESULT_FOLDERS = ['records', 'results', 'reach'];

/** Probes find all of these from their own location, because task runners strip variables that they do not know. */
export function hookPath(stage: Stage, ...parts: string[]): string {
  return join(stage.scratch, 'runners', ...parts);
}

/** The root as a process names it: working folders have their symbolic links resolved. */
export function realRoot(stage: Stage): string {
  return stage.root === stage.copy ? realpathSync(stage.copy) : stage.root;
}

export function createHookFolders(stage: Stage): void {
  for (const folder of ['bin', 'python', 'node_modules', ...RESULT_FOLDERS])
    mkdirSync(hookPath(stage, folder), { recursive: true });
  const root = realRoot(stage);
  const lists = { focus: stage.focus?.files, skip: stage.skip?.units, first: stage.skip?.first };
  for (const [name, paths] of Object.entries(lists))
    if (paths?.length)
      writeFileSync(
        hookPath(stage, name),
        paths.map((path) => `${path === '.' ? root : `${root}/${path}`}\n`).join(''),
      );
  // Its time tells the files that the command writes from those of the copy.
  if (stage.recordsReach) writeFileSync(hookPath(stage, 'record-reach'), root);
}

/** The units to leave out that are folders with such a manifest. */
export function skippedModules({ skip, copy }: Stage, manifest: string): string[] {
  return skip?.units.filter((unit) => !unit.includes('::') && existsSync(join(copy, unit, manifest))) ?? [];
}

export function forgetResults(stage: Stage): void {
  for (const folder of RESULT_FOLDERS) {
    rmSync(hookPath(stage, folder), { recursive: true, force: true });
    mkdirSync(hookPath(stage, folder));
  }
}

/** Copies a probe to where the command can see it, and gives that path. */
export function installProbe(stage: Stage, name: string, target: string = name): string {
  const path = hookPath(stage, target);
  copyFileSync(injectedPath(name), path);
  return path;
}

/** Puts `part` first in a list variable, and notes it so that the outermost runner can take it out again. */
export function addHook(stage: Stage, variable: string, separator: ' ' | ':' | ',', part: string): void {
  const before = stage.env[variable];
  stage.env[variable] = before ? `${part}${separator}${before}` : part;
  appendFileSync(hookPath(stage, 'added'), `${variable}=${separator}${part}\n`);
}

/** False when the variable did not hold `part`. */
export function removeHook(stage: Stage, variable: string, separator: ' ' | ':' | ',', part: string): boolean {
  const padded = `${separator}${stage.env[variable] ?? ''}${separator}`;
  const rest = padded.replace(`${separator}${part}${separator}`, separator);
  if (rest === padded) return false;
  if (rest === separator) delete stage.env[variable];
  else stage.env[variable] = rest.slice(1, -1);
  return true;
}

/** Stands in for a program on PATH. A missing program gets no shim, so that it still looks missing. */
export function installShim(stage: Stage, program: string): void {
  if (!findProgram(program, stage.env)) return;
  chmodSync(installProbe(stage, `${program}-shim.sh`, join('bin', program)), 0o755);
  const folder = hookPath(stage, 'bin');
  if (stage.env.PATH?.split(':').includes(folder)) return;
  installProbe(stage, 'shim-support.sh');
  addHook(stage, 'PATH', ':', folder);
}

/** Loads one small file into every Node process of the command, which recognises the JavaScript runners. */
export function installNodePreload(stage: Stage): void {
  const path = installProbe(stage, 'node-preload.cjs');
  addHook(stage, 'NODE_OPTIONS', ' ', `--require "${path.replace(/["\\]/g, '\\$&')}"`);
}

/** A task runner that replays a cached log starts no test runner at all. */
export function turnOffTaskCaches(stage: Stage): void {
  stage.env.TURBO_FORCE = 'true';
  stage.env.NX_SKIP_NX_CACHE = 'true';
  stage.env.NX_DAEMON = 'false';
  stage.env.WIREIT_CACHE = 'none';
}

/** Has the preload run the probe `name` first in each Node process whose entry file matches. */
export function hookNodeProgram(stage: Stage, entry: RegExp, name: string): void {
  installProbe(stage, name);
  appendFileSync(hookPath(stage, 'node-programs'), `${name} ${entry.source}\n`);
}

/** The files that one runner's probe wrote: one for each time that the runner started. */
export function recordFiles(stage: Stage, runner: string): string[] {
  return readdirSync(hookPath(stage, 'records'))
    .filter((name) => name.startsWith(`${runner}.`))
    .sort((left, right) => left.localeCompare(right, 'en', { numeric: true }))
    .map((name) => hookPath(stage, 'records', name));
}
