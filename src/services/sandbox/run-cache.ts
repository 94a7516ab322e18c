import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CommandRun } from './command-run.ts';

/** Raise it when a stored run would no longer mean the same; older entries are then run again. */
const FORMAT_VERSION = 1;
/** Things that the key cannot see, such as services and globally installed packages, do change. */
const LIFETIME_MS = 24 * 3600 * 1000;

export class RunCache {
  readonly #folder: string;

  constructor(repositoryState: string) {
    this.#folder = join(repositoryState, 'runs');
  }

  get(key: string): CommandRun | undefined {
    try {
      const { version, savedAt, run } = JSON.parse(readFileSync(join(this.#folder, `${key}.json`), 'utf8'));
      return version === FORMAT_VERSION && Date.now() - savedAt < LIFETIME_MS ? { ...run, cached: true } : undefined;
    } catch {
      // Absent or damaged, it is simply run again.
      return undefined;
    }
  }

  save(runs: ReadonlyMap<string, CommandRun>): void {
    if (runs.size === 0) return;
    mkdirSync(this.#folder, { recursive: true });
    for (const name of readdirSync(this.#folder)) {
      const stats = statSync(join(this.#folder, name), { throwIfNoEntry: false });
      if (stats && Date.now() - stats.mtimeMs > LIFETIME_MS) rmSync(join(this.#folder, name), { force: true });
    }
    for (const [key, run] of runs) {
      const draft = join(this.#folder, `${key}.${process.pid}.tmp`);
      writeFileSync(
        draft,
        JSON.stringify({ version: FORMAT_VERSION, savedAt: Date.now(), run: { ...run, reach: undefined } }),
      );
      renameSync(draft, join(this.#folder, `${key}.json`));
    }
  }
}
