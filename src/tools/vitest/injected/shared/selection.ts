import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hookLines, readHookFile } from '../../../results/injected/shared/hook-files.ts';
import { ReachRecorder } from '../../../results/injected/shared/reach-recorder.ts';

type Specification = { moduleId: string } | [unknown, string];
type Sequencer = new (...args: unknown[]) => { sort(files: Specification[]): Promise<Specification[]> };

interface Config {
  pool?: string;
  isolate?: boolean;
  poolOptions?: Record<string, { isolate?: boolean; singleThread?: boolean; singleFork?: boolean } | undefined>;
  poolMatchGlobs?: unknown[];
  browser?: { enabled?: boolean };
  coverage?: { enabled?: boolean; provider?: string };
  setupFiles: string[];
  sequence: { sequencer?: Sequencer };
}

interface ViteServer {
  config: { configFileDependencies?: string[]; server?: { fs?: { allow?: string[] } } };
}

/** The part of Vitest's settings that versions 1 to 4 share. */
export interface Configured {
  config: Config;
  projects?: { config: Config; vite?: ViteServer; server?: ViteServer }[];
  vite?: ViteServer;
  server?: ViteServer;
}

const fileOf = (file: Specification): string => (Array.isArray(file) ? file[1] : file.moduleId);

/** The sequencer has the last word on which files run, whatever filters the command has. */
export function leaveOutFiles(hooks: string, { config: { sequence } }: Configured): void {
  const skipped = new Set(hookLines(hooks, 'skip'));
  const first = hookLines(hooks, 'first');
  const rank = (file: Specification): number => first.indexOf(fileOf(file)) + 1 || first.length + 1;
  if (skipped.size + first.length === 0 || !sequence.sequencer) return;
  sequence.sequencer = class extends sequence.sequencer {
    override async sort(files: Specification[]): Promise<Specification[]> {
      const sorted = await super.sort(files.filter((file) => !skipped.has(fileOf(file))));
      return sorted.sort((left, right) => rank(left) - rank(right));
    }
  };
}

/** A worker that is used again keeps modules, which only the first file would be seen to load. */
function startsAfresh({ pool = '', isolate, poolOptions, poolMatchGlobs, browser }: Config): boolean {
  const own = poolOptions?.[pool];
  const isReused = isolate === false || own?.isolate === false || own?.singleThread || own?.singleFork;
  return /^(forks|threads)$/.test(pool) && !isReused && !poolMatchGlobs?.length && !browser?.enabled;
}

/** Gives what to call at the end, to note what the settings and any global setup loaded. */
export function recordReach(hooks: string, vitest: Configured): (() => void) | undefined {
  const projects = vitest.projects ?? [];
  if (readHookFile(hooks, 'record-reach') === undefined || !projects.every(({ config }) => config)) return undefined;
  const { enabled, provider } = vitest.config.coverage ?? {};
  if (enabled && provider !== 'istanbul') writeFileSync(join(hooks, 'vitest-coverage'), '');
  const setup = join(hooks, 'node_modules', 'vitest-setup.mjs');
  const recorder = ReachRecorder.start(hooks, 'files');
  for (const project of [vitest, ...projects]) {
    const vite = (project.vite ?? project.server)?.config;
    for (const path of vite?.configFileDependencies ?? []) recorder?.use('any', path);
    if (project === vitest || !startsAfresh(project.config)) continue;
    vite?.server?.fs?.allow?.push(setup);
    project.config.setupFiles = [setup, ...project.config.setupFiles];
  }
  return () => recorder?.finish();
}
