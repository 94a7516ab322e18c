import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Reach, TestResult } from '../../tools/results/test-run.ts';

/** Raise it when a stored map would no longer mean the same; older ones are then recorded again. */
const FORMAT_VERSION = 1;
const LIFETIME_MS = 7 * 24 * 3600 * 1000;
/** Enough to go back and forth between a few branches. */
const MOST_TREES = 6;

/** A suite's result on one tree, and what each of its tests depends on. */
export interface TestMap {
  tree: string;
  tests: TestResult[];
  reach?: Reach;
  /** When the oldest of these results was measured, in milliseconds. */
  measuredAt: number;
}

/** Whether any suite of a repository has one, in whatever environment. */
export function hasMaps(repositoryState: string): boolean {
  return (
    existsSync(join(repositoryState, 'maps')) &&
    readdirSync(join(repositoryState, 'maps')).some((name) => name.endsWith('.gz'))
  );
}

/** The maps of one test command in one environment. */
export class SuiteMaps {
  /** Made by this process. It is stored at the end, so every check selects from the same maps. */
  made: TestMap | undefined;
  readonly #folder: string;
  readonly #key: string;
  readonly #mayRecall: boolean;

  constructor(repositoryState: string, key: string, mayRecall: boolean) {
    this.#folder = join(repositoryState, 'maps');
    this.#key = key;
    this.#mayRecall = mayRecall;
  }

  /** Some test was seen to fail only when it is recorded. */
  get breaksWhenRecorded(): boolean {
    return Date.now() - (statSync(this.#refusal, { throwIfNoEntry: false })?.mtimeMs ?? 0) < LIFETIME_MS;
  }

  stopRecording(): void {
    mkdirSync(this.#folder, { recursive: true });
    writeFileSync(this.#refusal, '');
  }

  /** The latest first. */
  trees(): string[] {
    return this.#mayRecall ? this.#files().flatMap(({ name }) => this.#treeIn(name) ?? []) : [];
  }

  of(tree: string): TestMap | undefined {
    if (this.made?.tree === tree) return this.made;
    if (!this.#mayRecall) return undefined;
    try {
      const { version, map } = JSON.parse(gunzipSync(readFileSync(this.#pathOf(tree))).toString());
      return version === FORMAT_VERSION && Date.now() - map.measuredAt < LIFETIME_MS ? map : undefined;
    } catch {
      // Absent or damaged, it is simply recorded again.
      return undefined;
    }
  }

  save(): void {
    if (!this.made) return;
    mkdirSync(this.#folder, { recursive: true });
    const draft = join(this.#folder, `${process.pid}.tmp`);
    writeFileSync(draft, gzipSync(JSON.stringify({ version: FORMAT_VERSION, map: this.made }), { level: 1 }));
    renameSync(draft, this.#pathOf(this.made.tree));
    const files = this.#files();
    const surplus = files.filter(({ name }) => this.#treeIn(name)).slice(MOST_TREES);
    for (const { name } of [...surplus, ...files.filter(({ time }) => Date.now() - time > LIFETIME_MS)])
      rmSync(join(this.#folder, name), { force: true });
  }

  get #refusal(): string {
    return join(this.#folder, `${this.#key}-unrecorded`);
  }

  #pathOf(tree: string): string {
    return join(this.#folder, `${this.#key}.${tree}.json.gz`);
  }

  #treeIn(name: string): string | undefined {
    return name.startsWith(`${this.#key}.`) ? name.split('.')[1] : undefined;
  }

  #files(): { name: string; time: number }[] {
    const timeOf = (...path: string[]): number =>
      statSync(join(this.#folder, ...path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const names = timeOf() > 0 ? readdirSync(this.#folder) : [];
    return names.map((name) => ({ name, time: timeOf(name) })).sort((left, right) => right.time - left.time);
  }
}
